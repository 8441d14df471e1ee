"""Grading on Gradescope: `packaging` writes the autograder's zip, and `autograder` runs there."""

from shatterproof.grading.gradescope.autograder import run
from shatterproof.grading.gradescope.packaging import VISIBILITIES, is_package, package

__all__ = ["VISIBILITIES", "is_package", "package", "run"]
