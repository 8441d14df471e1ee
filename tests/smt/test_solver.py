import gc
from fractions import Fraction

import z3

from shatterproof.smt.smtlib import BOOL, REAL, Script
from shatterproof.smt.solver import Method, Solver


def z3_objects():
    return sum(issubclass(type(x), z3.Z3PPObject) for x in gc.get_objects())


def test_a_reply_has_its_values_and_leaves_no_object_of_z3_for_the_collector():
    """If the collector frees one during a later question, the process can crash or hang."""
    script, solver = Script(), Solver()
    x, p = script.declare("x", REAL), script.declare("p", BOOL)
    script.require("(and p (= (* 3.0 x) 1.0))")
    gc.collect()
    before = z3_objects()
    reply = solver.check(script.text(), Method(100_000), script.constants)
    assert (reply.status, reply.values) == ("sat", {x: Fraction(1, 3), p: True})
    assert z3_objects() == before
