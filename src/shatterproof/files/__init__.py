"""Classes, function sets and distributions, read from files as people save or type them."""

from shatterproof.files.reading import Reading, read
from shatterproof.files.request import KINDS, LAYOUTS

__all__ = ["KINDS", "LAYOUTS", "Reading", "read"]
