"""The lecture as statements: USC CSCI699, Lecture 2 (Diakonikolas, scribed by Li Han)."""

from importlib import import_module

from shatterproof.language.statements import Statement, statements_in

# The modules of each collection, in reading order.
COLLECTIONS = {
    "lecture": ("thresholds", "vc_dimension", "learnability", "growth", "rademacher", "density"),
    "beyond": (
        "beyond.finite_classes",
        "beyond.combinatorics",
        "beyond.complexity",
        "beyond.concentration",
        "beyond.distances",
        "beyond.online",
    ),
    "wrong": ("wrong",),
}


def collection(*names: str) -> list[Statement]:
    """The statements of the named collections, or of all of them."""
    modules = (module for name in names or COLLECTIONS for module in COLLECTIONS[name])
    return [s for module in modules for s in statements_in(import_module(f"{__name__}.{module}"))]
