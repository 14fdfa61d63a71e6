"""What every title's machine player shares."""
