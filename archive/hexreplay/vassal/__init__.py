"""VASSAL logs and modules."""
