"""Searches among large cases, which are built from a few extremal shapes while their sizes double.

`positions` describes those cases, and `exploring` looks for the one with the highest score. In
`search` the score says how nearly the claim fails. In `constants` it is the bound that the case
puts on a constant, which `constant_bounds` finds.
"""
