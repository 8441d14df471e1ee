"""Results of the neighbouring lectures, by subject."""
