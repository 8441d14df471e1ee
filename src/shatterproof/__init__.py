"""Learning theory, executable."""
