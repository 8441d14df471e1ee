"""Check claims and statements, and search for their mutants and repairs."""
