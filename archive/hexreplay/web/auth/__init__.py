"""The pages and checks of an archive that has accounts."""
