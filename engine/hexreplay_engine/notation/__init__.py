"""The typed log: text to orders, orders to events, and back."""
