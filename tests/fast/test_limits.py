"""Work is charged before it is done, the same on every run, and importing costs nothing."""

import os
import subprocess
import sys
from fractions import Fraction
from random import Random

import pytest

from shatterproof.fast.census import census, orbits
from shatterproof.fast.expectations import mean_rademacher, mean_rep, rep_failure
from shatterproof.fast.histogram import histogram_failure
from shatterproof.fast.learning import (
    bayes_error,
    bayes_failure,
    consistent_failure,
    erm_failure,
    unseen_tail,
)
from shatterproof.fast.littlestone import ldim
from shatterproof.fast.minimax import minimax_error
from shatterproof.fast.rademacher import rademacher
from shatterproof.fast.shattering import growth, shattered_count, vc
from shatterproof.values.domain import labelled_domain, numbered
from shatterproof.values.errors import OutOfReach
from shatterproof.values.structures import Class, Dist, Functions, Sample
from shatterproof.values.work import metered

EPS = Fraction(1, 20)


def H(n, size=12):
    random = Random(n)
    return Class.from_masks(numbered(n), [random.getrandbits(n) for _ in range(size)])


def rising(domain):
    return Dist.from_weights(domain, range(1, len(domain) + 1))


def D(n):
    return rising(numbered(n))


def singletons(n):
    return Class([{x} for x in range(1, n + 1)])


ON_SAMPLES = {
    "mean_rep": lambda n, m: mean_rep(D(n), Functions(H(n)), m),
    "rep_failure": lambda n, m: rep_failure(D(n), Functions(H(n)), m, EPS),
    "mean_rademacher": lambda n, m: mean_rademacher(Functions(H(n)), D(n), m),
    "histogram": lambda n, m: histogram_failure(D(n), m, EPS),
    "erm": lambda n, m: erm_failure(H(n), rising(labelled_domain(numbered(n))), m, 0),
    "bayes_error": lambda n, m: bayes_error(H(n), D(n), m),
    "bayes_failure": lambda n, m: bayes_failure(H(n), D(n), m, EPS),
    "minimax": lambda n, m: minimax_error(H(n), D(n), m),
}
SMALL = {
    **{name: lambda work=work: work(4, 5) for name, work in ON_SAMPLES.items()},
    "vc by truth table": lambda: vc(H(4)),
    "vc by search": lambda: vc(H(20, 200)),
    "growth": lambda: growth(H(16, 50), 6),
    "shattered_count": lambda: shattered_count(H(14)),
    "ldim": lambda: ldim(H(6, 20)),
    "rademacher": lambda: rademacher(Functions(H(12)), Sample(range(1, 13))),
    "consistent": lambda: consistent_failure(H(8), frozenset(), D(8), 20, EPS),
    "unseen_tail": lambda: unseen_tail(6, 5, 3),
    "census": lambda: census(3),
    "orbits": lambda: orbits(3),
}
HOPELESS = {
    **{f"{name}, points": lambda work=work: work(60, 900) for name, work in ON_SAMPLES.items()},
    **{f"{name}, draws": lambda work=work: work(4, 10**30) for name, work in ON_SAMPLES.items()},
    "growth": lambda: growth(H(60, 100), 9),
    "shattered_count": lambda: shattered_count(singletons(60_000)),
    "ldim": lambda: ldim(singletons(60_000)),
    "rademacher": lambda: rademacher(Functions(H(80)), Sample(range(1, 81))),
    "consistent": lambda: consistent_failure(H(8), frozenset(), D(8), 10**30, EPS),
    "unseen_tail": lambda: unseen_tail(10**9, 10**10, 5),
    "census": lambda: census(6),
    "orbits": lambda: orbits(5),
}


@pytest.mark.parametrize("name", SMALL)
def test_a_repeat_costs_the_same_and_one_step_less_is_refused(name):
    with metered() as first:
        answer = SMALL[name]()
    with metered(first.used) as second:
        assert SMALL[name]() == answer
    assert second.used == first.used
    with metered(first.used - 1), pytest.raises(OutOfReach, match="reduce"):
        SMALL[name]()


@pytest.mark.parametrize("name", HOPELESS)
def test_hopeless_work_is_refused_before_it_is_done(name):
    with metered() as meter, pytest.raises(OutOfReach, match="reduce"):
        HOPELESS[name]()
    assert meter.used < 2_000_000


def printed(program, **environment):
    command = [sys.executable, "-c", program]
    return subprocess.check_output(command, env=os.environ | environment, text=True)


def test_importing_loads_neither_numpy_nor_flint():
    names = (
        "census, expectations, histogram, learning, littlestone, minimax, rademacher, shattering"
    )
    program = f"import sys; from shatterproof.fast import {names}; print(*sys.modules)"
    assert not {"numpy", "flint"} & set(printed(program).split())


def test_the_order_of_a_set_of_names_changes_neither_answer_nor_charge():
    program = """
import random
from shatterproof.fast.shattering import largest_shattered
from shatterproof.values.structures import Class
from shatterproof.values.work import metered
names, random = [f"v{i}" for i in range(600)], random.Random(0)
H = Class([set(random.sample(names[:40], random.randint(1, 12))) for _ in range(300)], names)
with metered() as meter:
    print(sorted(largest_shattered(H)), meter.used)
"""
    assert len({printed(program, PYTHONHASHSEED=seed) for seed in "123"}) == 1
