"""The end of a typed log, which holds its notes, drawings, accepted findings and variations."""
