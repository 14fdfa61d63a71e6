"""Looking after an archive: verifying it, backing it up, and moving it."""
