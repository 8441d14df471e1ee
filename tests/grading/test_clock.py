import signal
import threading
from itertools import combinations

import pytest
import z3

from shatterproof.grading.evaluation.clock import OutOfTime, at_most
from shatterproof.smt.solver import interruptible_check


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="this system has no alarm clock")
def test_the_alarm_interrupts_z3():
    """z3 would need years to show that 30 pigeons do not fit into 29 holes."""
    context = z3.Context()
    sits = [[z3.Bool(f"p{i}_{j}", context) for j in range(29)] for i in range(30)]
    solver = z3.SimpleSolver(ctx=context)
    solver.add([z3.Or(holes) for holes in sits])
    for one, other in combinations(sits, 2):
        solver.add([z3.Not(z3.And(a, b)) for a, b in zip(one, other, strict=True)])
    threads = threading.active_count()
    with pytest.raises(OutOfTime), at_most(0.05):
        interruptible_check(solver)
    assert threading.active_count() == threads
