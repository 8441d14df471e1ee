"""Time the shipped proofs, all in one process."""

import sys
import time

from shatterproof.proofs import prove_statement
from shatterproof.theorems import collection

TARGET_SECONDS = 10


def main() -> int:
    library = {statement.id: statement for statement in collection()}
    total, proved = 0.0, True
    for statement in (each for each in library.values() if each.proof):
        start = time.monotonic()
        verdicts = {report.verdict for report in prove_statement(statement, library).values()}
        seconds = time.monotonic() - start
        total, proved = total + seconds, proved and verdicts == {"proved"}
        print(f"{statement.id:24}{seconds:5.1f} s  {', '.join(sorted(verdicts))}")
    print(f"{'together':24}{total:5.1f} s  (target: {TARGET_SECONDS} s)")
    return int(not proved or total >= TARGET_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
