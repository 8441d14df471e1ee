"""One statement in full: what it says, and the evidence for it."""

from collections.abc import Iterable, Iterator, Sequence

from shatterproof.checking.citable import Library
from shatterproof.checking.explanations import Explanation, errata_repaired_by
from shatterproof.checking.results import ClauseResult, Result
from shatterproof.core.latex import latex
from shatterproof.display.terminal.layout import indented, verdict_line, wrapped
from shatterproof.display.terminal.verdicts import assumption_lines, evidence_lines
from shatterproof.display.terminal.witnesses import explained
from shatterproof.display.typeset.cases import typeset_case
from shatterproof.display.typeset.clauses import definitions_in, typeset_clause, typeset_definition
from shatterproof.display.typeset.proofs import axioms_under, cited_in, listing
from shatterproof.display.words.verdicts import evidence_summary, size_words, slack
from shatterproof.engines.evidence import PROVED
from shatterproof.language.statements import HOLDS, Clause, Statement
from shatterproof.notation.formulas import Formula
from shatterproof.notation.letters import with_math_symbols
from shatterproof.proofs.named import NAMED_LEMMAS
from shatterproof.theorems import collection


def explanation_lines(statement: Statement, explanation: Explanation, known: Library) -> list[str]:
    result = explanation.result
    pairs = list(zip(statement.clauses, result.clauses, strict=True))
    sections = {
        "Statement": _by_clause((clause, _claim(clause)) for clause in statement.clauses),
        "Definitions": list(_definitions(statement)),
        "Place": list(_place(statement, known)),
        "Evidence": _by_clause((clause, _evidence(found)) for clause, found in pairs),
        "Tightest case": _by_clause((c, _tightest(c, found)) for c, found in pairs) + _size(result),
        "Refuted neighbours": _neighbours(statement, explanation, known),
        "Proof": _proof(statement, result),
        "Lemmas": list(_lemmas(statement, result)),
        "Assumptions": assumption_lines(explanation.assumptions, 2),
    }
    lines = wrapped(
        f"{statement.id}: {with_math_symbols(statement.summary)}".rstrip(": "), "", "  "
    )
    for heading, body in sections.items():
        lines += ["", heading, *body] if body else []
    return lines


def _by_clause(parts: Iterable[tuple[Clause, Iterable[str]]]) -> list[str]:
    lines = []
    for clause, part in parts:
        if body := list(part):
            heading = wrapped(f"{clause.name}:", "  ") if clause.name else []
            lines += heading + body
    return lines


def _formulas(lead: str, formulas: Sequence[Formula], indent: int = 4) -> list[str]:
    first = f"{'':{indent}}{lead:10}"
    return wrapped(", ".join(map(str, formulas)), first) if formulas else []


def _claim(clause: Clause, indent: int = 4) -> Iterator[str]:
    claim = typeset_clause(clause)
    yield from _formulas("for every", claim.variables, indent)
    yield from _formulas("if", claim.premises, indent)
    yield from _formulas("then" if claim.premises else "", [claim.conclusion], indent)
    for i, quantity in enumerate(claim.where):
        yield from _formulas("" if i else "where", [quantity], indent)


def _definitions(statement: Statement) -> Iterator[str]:
    for d in definitions_in(term for clause in statement.clauses for term in clause.terms):
        yield from wrapped(typeset_definition(d).text, "  ", " " * 10)
        yield from wrapped(
            f"{d.name}: {with_math_symbols(' '.join(d.doc.split()))}".rstrip(": "), " " * 6
        )


def _place(statement: Statement, known: Library) -> Iterator[str]:
    lecture = collection("lecture")
    if statement in lecture:
        i = lecture.index(statement)
        around = [f"after {s.id}" for s in lecture[:i][-1:]]
        around += [f"before {s.id}" for s in lecture[i + 1 : i + 2]]
        words = f"{statement.cites} of the lecture; in its checklist, {' and '.join(around)}."
    elif statement in NAMED_LEMMAS:
        words = "A lemma of the library, which any proof may cite."
        words += f" Cites {statement.cites}." if statement.cites else ""
    else:
        shipped = statement in collection()
        words = "Not in the lecture." if shipped else f"{statement.file}, line {statement.line}."
        words += f" Cites {statement.cites}." if statement.cites else ""
    yield from wrapped(words, "  ")
    finding = f"[{statement.finding}] " if statement.finding and statement.cites else ""
    if remark := finding + with_math_symbols(statement.remark):
        yield from wrapped(remark, "  ")
    if statement.repaired_by:
        repair = ({s.id: s for s in collection()} | dict(known)).get(statement.repaired_by)
        words = f": {with_math_symbols(repair.summary)}" if repair else "."
        yield from wrapped(f"Repaired by {statement.repaired_by}{words}", "  ")


def _evidence(found: ClauseResult) -> Iterator[str]:
    surprise = "" if found.as_expected else "NOT AS EXPECTED; "
    yield from wrapped(
        surprise + evidence_summary(found), verdict_line("    ", found.verdict, ": ")
    )
    if found.witness:
        yield from indented(explained(found.witness), 6)
    else:
        yield from evidence_lines(found.evidence, 6)


def _tightest(clause: Clause, found: ClauseResult) -> Iterator[str]:
    if found.witness or not (found.tightest and found.tightest.tightest):
        return
    worked = typeset_case(found.tightest.tightest, clause)
    yield from wrapped(f"{worked.comparison}, a slack of {slack([found])}", "    ")
    yield from _formulas("at", worked.values)


def _size(result: Result) -> list[str]:
    if not result.sizes:
        return []
    return wrapped(with_math_symbols(size_words(result.sizes)), "  sample size: ")


def _neighbours(statement: Statement, explanation: Explanation, known: Library) -> list[str]:
    lines = []
    for variant, result in zip(
        errata_repaired_by(statement, known), explanation.variants, strict=True
    ):
        lines += wrapped(f"{variant.id}: {with_math_symbols(variant.summary)}", "  ", "    ")
        for clause, found in zip(variant.clauses, result.clauses, strict=True):
            lines += [*_claim(clause, 6), *_refutation(found, clause)]
    for mutant in explanation.mutants:
        lines += wrapped(f"{mutant.clause}, {mutant.change}".lstrip(", "), "  ", "    ")
        lines += _refutation(mutant.result, None)
    if statement.expected != HOLDS or not explanation.result.as_expected:
        return lines
    none = "" if explanation.mutants else "A short search refuted no mutant. "
    return [*lines, f"  {none}`shatterproof mutate` tries them all."]


def _refutation(found: ClauseResult, clause: Clause | None) -> list[str]:
    if found.witness is None:
        return wrapped(f"not refuted here; {found.verdict}: {evidence_summary(found)}", " " * 6)
    worked = typeset_case(found.witness, clause)
    words = [f"at {', '.join(map(str, worked.values))}"] if worked.values else []
    if worked.comparison:
        words.append(f"{worked.comparison} is false")
    return wrapped(": ".join(words), f"{'':6}{'refuted':10}")


def _proof(statement: Statement, result: Result) -> list[str]:
    lines = wrapped(statement.proof.name, "  ") if statement.proof else []
    for line in listing(statement, result):
        after = f"{' ' * (12 - len(line.status))}{line.number:3}  {'':{line.indent}}"
        margin = verdict_line("    ", line.status, after)
        lines += wrapped(str(line), margin, " " * (len(margin) + 4)) if str(line) else [""]
    pairs = zip(statement.clauses, result.clauses, strict=True)
    statuses = _by_clause((c, _proof_status(found)) for c, found in pairs if not found.witness)
    return [*lines, "", *statuses] if lines else statuses


def _proof_status(found: ClauseResult) -> Iterator[str]:
    if (proof := found.proof) is None:
        decided = f"no steps are needed: {evidence_summary(found)}"
        yield from wrapped(decided if found.verdict == PROVED else "no proof is written", "    ")
        return
    reason = proof.reason or "every step is checked"
    place = f"line {proof.line}: " if proof.line else ""
    yield from wrapped(place + reason, verdict_line("    ", proof.verdict, ": "))
    if proof.axioms:
        yield from wrapped(", ".join(proof.axioms), "    axioms: ")


def _lemmas(statement: Statement, result: Result) -> Iterator[str]:
    for entry in cited_in([(statement, result)]) if statement.proof else ():
        if entry.kind == "lemma":
            yield from wrapped(f"{entry.name}: {entry.doc}".rstrip(": "), "  ", "    ")
            yield from _claim(entry.clause)
    if axioms_under(result):
        yield "  `shatterproof library NAME` states an axiom, or prints the proof of a lemma."


def latex_lines(statement: Statement) -> Iterator[str]:
    """Each clause as LaTeX. A comment declares its variables, so that `notes` can read it back."""
    for clause in statement.asserted:
        yield rf"\begin{{claim}} % {statement.id} {clause.name}".rstrip()
        if clause.variables:
            yield f"% for {clause.declarations}"
        if clause.premises:
            yield f"Suppose {' and '.join(f'${latex(p)}$' for p in clause.premises)}. Then"
        yield from (rf"\[ {latex(clause.conclusion)} \]", r"\end{claim}")
