"""The code that `proved` depends on. A bug elsewhere in `proofs` can only make a proof fail."""
