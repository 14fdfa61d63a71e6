"""The event log, the stored files, and the read models built from them."""
