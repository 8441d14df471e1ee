"""Print each figure beside its baseline. With files, measure the VC dimension of those instead."""

import argparse
import os
import sys
from concurrent.futures import ProcessPoolExecutor

# One core for both sides. This must come before numpy is imported.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import cases
from timing import Figure

from shatterproof.values.errors import OutOfReach, ShatterproofError

LAYOUT = "{:<38}{:>26}{:>10}{:>6}  {:<15}{:>10}{:>12}  {}"


def chosen(options: argparse.Namespace) -> list[cases.Case]:
    if options.files:
        found = list(cases.named(options.files))
    elif options.scaling:
        found = list(cases.scaling())
    else:
        found = [*cases.targets(), *(cases.slow_targets() if options.slow else ())]
    return [case for case in found if options.only.lower() in case.work.lower()]


def measure(options: argparse.Namespace, i: int) -> Figure:
    return chosen(options)[i].measure()


def digits(x: float) -> str:
    return f"{x:,.0f}" if x >= 100 else f"{x:#.2g}" if x < 10 else f"{x:.0f}"


def report(case: cases.Case, figure: Figure) -> bool:
    """Print a line, and say whether the target, if there is one, is met."""
    against, met = ["", "", ""], True
    if figure.baseline is not None and case.target is not None:
        ratio = figure.baseline / figure.seconds
        met = ratio >= case.target
        verdict = f"{case.target:.3g}× {'met' if met else 'MISSED'}"
        against = [digits(figure.baseline), f"{digits(ratio)}×", verdict]
    memory = "" if figure.megabytes is None else f"{figure.megabytes:.0f}"
    ours = figure.answer, digits(figure.seconds), memory
    print(LAYOUT.format(case.work, *ours, case.baseline, *against).rstrip(), flush=True)
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", metavar="FILE", help="a class, or a graph's edges")
    parser.add_argument("--only", default="", metavar="TEXT", help="the lines that contain TEXT")
    parser.add_argument("--scaling", action="store_true", help="cost at ten times the usual sizes")
    parser.add_argument("--slow", action="store_true", help="also the baseline that takes minutes")
    options = parser.parse_args()
    print(LAYOUT.format("Work", "Answer", "CPU s", "MB", "Baseline", "CPU s", "Ratio", "Target"))
    all_met = True
    for i, case in enumerate(chosen(options)):
        # A new process for each line, so that its peak memory is its own.
        with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
            try:
                all_met &= report(case, pool.submit(measure, options, i).result())
            except (ShatterproofError, RuntimeError) as error:
                print(f"{case.work:<38}{error}", flush=True)
                all_met &= options.scaling and isinstance(error, OutOfReach)
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
