"""What a title is made of, as data: counters, charts, a map and scenarios."""
