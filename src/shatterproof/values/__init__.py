"""The things that statements speak of: exact numbers and finite structures."""
