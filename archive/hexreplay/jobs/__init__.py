"""Long imports and exports, each run in a process of its own so that readers are not held up."""
