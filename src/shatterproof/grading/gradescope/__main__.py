"""The entry point that the script run_autograder starts."""

import sys
from pathlib import Path

from shatterproof.grading.gradescope.autograder import run

if __name__ == "__main__":
    if hasattr(sys, "set_int_max_str_digits"):  # Ubuntu 22.04's Python 3.11.0rc1 has no limit
        sys.set_int_max_str_digits(100_000)
    run(Path(sys.argv[1]))
