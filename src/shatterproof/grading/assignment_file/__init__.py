"""Read the TOML file of an assignment: its keys, their types, and the figures that it names."""
