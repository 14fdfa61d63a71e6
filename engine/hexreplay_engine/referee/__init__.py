"""The referee: what titles share, then a folder for each system or title."""
