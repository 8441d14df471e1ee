"""What must be true for a term to have a finite value.

Inside the kernel every term has a value: an undefined one has some value of its sort, about which
no axiom says anything. A term that meets its obligations has the interpreter's value.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from shatterproof.core.terms import SHARED_DOMAIN, TRUE, App, Call, Fold, Lambda, Term, Var, fresh
from shatterproof.operators.build import operation
from shatterproof.operators.loops import bind
from shatterproof.proofs.trusted.generic import is_samples
from shatterproof.proofs.trusted.normal import (
    FALSE,
    is_call,
    is_recursive,
    nonempty,
    quantified,
    remembered,
    unfolded,
    value,
)
from shatterproof.proofs.trusted.schemas import instance
from shatterproof.proofs.trusted.translation import sort_name, translate
from shatterproof.sorts import LABELLED, NAT, POINT, Sort, holds_naturals, of

_MADE = ("Class", "Functions", "Dist", "Sample", "uniform", "replaced")  # `_needs` knows these


@dataclass(frozen=True)
class Obligation:
    """A condition for one subterm, the `culprit`, to have a value."""

    claim: Term  # `needs`, under the guards and binders around the culprit
    culprit: Term
    needs: Term

    def under(self, guard: Term) -> "Obligation":
        return (
            self if guard == TRUE else replace(self, claim=operation("implies", guard, self.claim))
        )


@remembered
def obligations(term: Term) -> tuple[Obligation, ...]:
    """The obligations of a normal term, each once."""
    return tuple({translate(each.claim): each for each in _obligations(term)}.values())


def _obligations(term: Term) -> Iterator[Obligation]:
    if value(term) is not None:
        return
    if isinstance(term, Fold):
        (b,) = term.binders
        yield from obligations(b.source)
        guarded = (each.under(b.condition) for each in obligations(term.body))
        for each in (*obligations(b.condition), *guarded):
            yield replace(each, claim=quantified("all", b.variables[0], b.source, each.claim))
    else:
        for i, child in enumerate(term.children):
            yield from (each.under(_guard(term, i)) for each in obligations(child))
    yield from (Obligation(need, term, need) for need in _needs(term) if need != TRUE)
    if isinstance(term, Call) and not (term.definition.defined or is_call(term, *_MADE)):
        yield from (replace(each, culprit=term) for each in _of_body(term))


def _of_body(call: Call) -> tuple[Obligation, ...]:
    if call.definition.body is not None and not is_recursive(call.definition):
        body = unfolded(call)
        if call.sort.is_number or sort_name(body.sort) == sort_name(call.sort):
            return obligations(body)
    return (Obligation(FALSE, call, FALSE),)


def _guard(term: Term, i: int) -> Term:
    """Return the condition under which the interpreter evaluates child i."""
    if not (isinstance(term, App) and i and term.op in ("and", "or", "implies", "if")):
        return TRUE
    if term.op == "or":
        return operation("not", operation("or", *term.args[:i]))
    if term.op == "and":
        return operation("and", *term.args[:i])
    return term.args[0] if i == 1 else operation("not", term.args[0])


def _needs(term: Term) -> Iterator[Term]:
    """Yield the conditions that the outermost operation puts on its arguments."""
    parts = dict(zip("abc", term.children, strict=False))
    is_loop = isinstance(term, Fold) or (isinstance(term, App) and term.op == "in")
    if not is_loop and any(map(is_samples, term.children)):
        yield FALSE  # samples(D, m) can only be run over
        return
    match term:
        case Fold(kind="min" | "max", binders=(b,)) if b.condition != TRUE:
            yield quantified("any", b.variables[0], b.source, b.condition)
        case Fold(kind="min" | "max" | "E", binders=(b,)):
            yield nonempty(b.source)
        case Call() if is_call(term, "Class"):
            fits = [arg.sort.kind for arg in term.args] == ["Set", "Set"]
            yield instance("len(a) > 0 and all(h <= b for h in a)", parts) if fits else FALSE
        case Call(args=(first,)) if is_call(term, "Functions"):
            alike = "len(a) > 0 and all(domain(f) == domain(g) for f in a for g in a)"
            yield TRUE if first.sort.kind == "Class" else instance(alike, parts)
        case Call(args=(Fold(binders=(b,)) as table,)) if is_call(term, "Dist"):
            letters = {"f": Lambda.of(table.body.children[1], *b.variables), "V": b.source}
            yield instance("all(f(x) >= 0 for x in V) and sum(f(x) for x in V) == 1", letters)
        case Call(args=(Fold(binders=(b,)) as draws, A)) if is_call(term, "Sample"):
            letters = {"u": Lambda.of(draws.body, *b.variables), "L": b.source, "A": A}
            yield instance("all(u(x) in A for x in L)", letters)
        case Call() if is_call(term, "uniform"):
            yield instance("len(a) > 0", parts)
        case Call(args=(S, _, _)) if is_call(term, "replaced"):
            in_domain = " and c in domain(a)" if S.sort.has_domain else ""
            yield instance(f"0 <= b < len(a){in_domain}", parts)
        case App(op="apply", args=(Var() as f, _)) if f.sort.is_map:
            yield instance(_arguments(f), {**parts, "X": Var(of("Set"), SHARED_DOMAIN)})
        case Call():
            yield from _argument_checks(term)
            if term.definition.defined:
                yield instance(term.definition.defined, parts)
        case Fold():
            if term.kind not in ("sum", "prod", "all", "any", "set", "list", "table"):
                yield FALSE
        case App():
            yield instance(term.operator.defined_when(term), parts)


def _arguments(f: Term) -> str:
    """Return where a function variable has a value. `kernel.in_range` admits no other maps."""
    argument = f.sort.parts[0]
    if argument in (of("Sample"), of("Sample", LABELLED)):
        return f"len(b) > 0 and domain(b) == {'X' if argument == of('Sample') else 'labelled(X)'}"
    return {NAT: "b >= 0", POINT: "b in X", of("Set"): "b <= X"}.get(argument, "True")


def natural(declared: Sort, arg: Term) -> Term:
    """Return the condition that the argument has no negative number where a Nat is declared."""
    if declared == NAT:
        return instance("a >= 0", {"a": arg})
    if not holds_naturals(declared):
        return TRUE
    (x,) = bind([fresh("x", arg.free)], arg)
    return quantified("all", x, arg, natural(declared.parts[0], x))


def _argument_checks(call: Call) -> Iterator[Term]:
    """What the interpreter checks before any call: no negative Nat, and one domain."""
    if call.definition.rule:
        return
    pairs = [(p.sort, arg) for p, arg in zip(call.definition.parameters, call.args, strict=True)]
    homes = [arg for sort, arg in pairs if sort.has_domain and sort.parts == (POINT,)]
    for sort, arg in pairs:
        if arg.sort != sort:
            yield natural(sort, arg)
        if not homes or arg is homes[0] or call.definition.new_domain:
            continue
        if sort == of("Set"):
            yield instance("a <= domain(b)", {"a": arg, "b": homes[0]})
        elif sort.has_domain:
            home = "labelled(domain(b))" if sort.parts == (LABELLED,) else "domain(b)"
            yield instance(f"domain(a) == {home}", {"a": arg, "b": homes[0]})
