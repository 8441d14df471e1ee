"""Everything that `proved` rests on. A bug anywhere else in `proofs` can only lose a proof."""
