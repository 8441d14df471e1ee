"""The parts of shatterproof that must agree on a claim, and the check that they do."""

from collections import Counter
from collections.abc import Sized
from dataclasses import replace

from shatterproof.checking import user_claims
from shatterproof.core.terms import called
from shatterproof.engines import Budget, combine, search
from shatterproof.engines.budget import ENGINES, Effort
from shatterproof.engines.scopes import POINTS
from shatterproof.language.declarations import declare, scope_of
from shatterproof.language.parser import parse
from shatterproof.proofs import check_proof
from shatterproof.proofs.trusted.normal import UnsupportedTerm, normal
from shatterproof.values.domain import numbered
from shatterproof.values.errors import InputError, OutOfReach, Undecided, Undefined
from shatterproof.values.maps import Map
from shatterproof.values.spelling import spell
from shatterproof.values.work import metered
from shatterproof.vocabulary import NAMESPACE, interpreter

_BUDGET = Budget(Effort("brief", 20_000, 20_000, 20_000, 8, 60_000, 3, 3), points=3)
_STEPS = 100_000
UNDEFINED, UNKNOWN = "undefined", "unknown"


def outcome(compute):
    """A value, or UNDEFINED if there is none, or UNKNOWN if it cannot be had."""
    try:
        with metered(_STEPS):
            return compute()
    except Undefined:
        return UNDEFINED
    except (Undecided, OutOfReach, InputError):
        return UNKNOWN


def differ(a, b):
    if a is UNKNOWN or b is UNKNOWN:
        return False
    if a is UNDEFINED or b is UNDEFINED:
        return a is not b
    return outcome(lambda: user_claims.evaluate("u == v", {"u": a, "v": b}).value) is False


def read(texts):
    return {name: user_claims.evaluate(text, {}).value for name, text in texts.items()}


def _size(x):
    """What a scope's level bounds."""
    if isinstance(x, Map):
        return max(map(_size, x.values))
    return abs(x) if isinstance(x, int) else len(x) if isinstance(x, Sized) else 0


def _searched(found):
    """The points that an engine's variables ranged over, if they were fixed."""
    return found.witness.domain if found.witness else found.covered and found.covered.fixed


class Comparison:
    """Runs every check on one claim. `made` counts the comparisons that could have failed."""

    def __init__(self, claim):
        self.claim, self.made = claim, Counter()
        self.let = read(claim.let)
        self.clause = user_claims.claim(claim.text, claim.declarations, (), self.let).clauses[0]
        self.scope = scope_of(declare(claim.declarations))
        self.cases = [(case, read(case.values)) for case in claim.cases]
        self.truths = [self.value(self.term(claim.text), *each) for each in self.cases]

    def term(self, text):
        return parse(text, NAMESPACE, self.scope)

    def value(self, term, case, values, *, fast=False):
        env, domain = self.let | values, numbered(case.points)
        return outcome(lambda: interpreter(fast=fast).evaluate(term, env, domain))

    def require(self, check, holds, complaint):
        self.made[check] += 1
        assert holds, f"{check}: {complaint}\nseed {self.claim.seed}: {self.claim}"

    def run(self):
        self.fast_paths_and_normal_forms()
        self.eval_and_falsify()
        self.kernel(self.engines())
        return self.made

    def fast_paths_and_normal_forms(self):
        for term in map(self.term, (self.claim.text, *self.claim.terms)):
            try:
                rewritten = normal(term)
            except UnsupportedTerm:
                rewritten = None
            for case, values in self.cases[:4]:
                plain = self.value(term, case, values)
                fast = self.value(term, case, values, fast=True)
                self.require("fast path", not differ(plain, fast), f"{plain}, {fast} at {case}")
                if rewritten and plain is not UNDEFINED:
                    other = self.value(rewritten, case, values)
                    complaint = f"{plain}, {other} at {case}"
                    self.require("normal form", not differ(plain, other), complaint)

    def eval_and_falsify(self):
        """With every name fixed, `eval` and `falsify` give the interpreter's answer."""
        (case, values), truth = self.cases[0], self.truths[0]
        text, bindings = self.claim.text, self.let | values
        if not isinstance(truth, bool):
            return
        evaluated = outcome(lambda: user_claims.evaluate(text, bindings).value)
        self.require("eval", not differ(truth, evaluated), f"{evaluated} at {case}")
        fixed = user_claims.claim(text, self.claim.declarations, (), bindings).clauses[0]
        verdict = combine(search(fixed, _BUDGET))
        wrong = ("refuted",) if truth else ("proved", "vacuous")
        self.require("falsify", verdict not in wrong, f"{verdict} at {case}")

    def engines(self):
        """No engine covers a case in which the claim fails, and each witness is one."""
        evidence = [
            search(self.clause, replace(_BUDGET, engines=(name,)), smallest=False)[0]
            for name in ENGINES
        ]
        combine(evidence)  # raises if one engine refutes what another has covered
        for found in evidence:
            if self.claim.points and (domain := _searched(found)):
                wanted = numbered(self.claim.points)
                self.require("domain", domain == wanted, f"{found.engine} searched {domain}")
            if found.witness:
                self.replay(found)
            elif found.outcome in ("proved", "exhausted", "vacuous"):
                for (case, values), truth in zip(self.cases, self.truths, strict=True):
                    if self.covers(found, case, values):
                        complaint = f"{found.outcome} ({found.scope}), but it fails at {case}"
                        self.require(found.engine, truth is not False, complaint)
        return evidence

    def replay(self, found):
        """The witness, as it is printed, makes the claim false."""
        witness = found.witness
        values = self.let | read({name: spell(x, exact=True) for name, x in witness.values.items()})
        term = self.term(self.claim.text)
        truth = outcome(lambda: interpreter().evaluate(term, values, witness.domain))
        self.require("witness", truth in (False, UNKNOWN), f"{found.engine} gives {witness}")

    def covers(self, found, case, values):
        """Whether a reader would take the case to lie in the scope that the engine states."""
        if found.outcome == "proved":
            return True
        scope = found.covered
        if scope is None or scope.grid:
            return False
        sizes = {POINTS: case.points} | {name: _size(x) for name, x in values.items()}
        return all(sizes[name] <= level for name, level in scope.levels.items())

    def kernel(self, evidence):
        """What the kernel proves, with every definition unfolded or with none, is not refuted."""
        refuted = [e.witness for e in evidence if e.witness]
        refuted += [c for c, truth in zip(self.claim.cases, self.truths) if truth is False]  # noqa: B905
        names = [d.name for d in called(self.clause.terms) if d.body and d.name in NAMESPACE]
        reason = f"  by {', '.join(names[:3])}" if names and self.claim.seed % 2 else ""
        proof = f"for {self.claim.declarations}\nshow {self.claim.text}\nqed{reason}"
        try:
            verdict = check_proof(proof).verdict
        except InputError:
            return
        if verdict in ("proved", "vacuous"):
            self.require("kernel", not refuted, f"{verdict}, but it fails at {refuted[:1]}")


def compare(claim):
    """Raise AssertionError if two parts disagree on the claim. Return the counts of checks."""
    try:
        return Comparison(claim).run()
    except (InputError, OutOfReach):
        return Counter(refused=1)
