"""From a claim to a verdict, and from a statement to its neighbours."""
