"""An archive's titles and packs, and the checks that a pack must pass."""
