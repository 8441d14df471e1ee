"""Claims, cases and proofs as formulas, which can be shown as text or as MathML."""
