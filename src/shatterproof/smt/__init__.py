"""Terms as z3 formulas."""
