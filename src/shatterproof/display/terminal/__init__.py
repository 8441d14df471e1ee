"""Results as lines of plain text."""
