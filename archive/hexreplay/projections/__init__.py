"""A line of play as it is read: its view, its names, and what each side could see of it."""
