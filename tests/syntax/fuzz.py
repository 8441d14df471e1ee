"""Feed the readers damaged mathematics for as long as asked: `python -m tests.syntax.fuzz`."""

import argparse
import itertools
import random
import re
import time
import traceback
from contextlib import suppress

from shatterproof import ShatterproofError
from shatterproof.checking import user_claims
from shatterproof.checking.document_claims import claim_of
from shatterproof.documents.macros import expand_text
from shatterproof.documents.steps import steps_of
from shatterproof.proofs.reading.layouts import layout
from shatterproof.syntax import symbols
from shatterproof.syntax.conventions import NO_CONVENTIONS
from shatterproof.values.work import metered
from shatterproof.vocabulary import NAMESPACE

from ..documents.test_notes import FALSE, TRUE, UNCLEAR
from ..documents.test_written_proofs import PROOFS
from .test_notation import CLAIMS, READINGS, REFUSALS, VALUES

FORMULAS = [typed for typed, _ in (*READINGS, *CLAIMS, *REFUSALS)]
DOCUMENTS = [*FALSE, *TRUE, *UNCLEAR, *PROOFS.values()]
PIECES = [*symbols.SIGNS, *symbols.PHRASES, *symbols.KEYWORDS, *sorted(symbols.UPRIGHT_FONTS)]
PIECES += [r"\left", r"\right", r"\begin{cases}", r"\end{cases}", r"\hat", "$", "²", "₁", "'", "\0"]
_TOKEN = re.compile(r"\\[a-zA-Z]+|\w+|\s+|.")


def damaged(text, others, chance):
    tokens = _TOKEN.findall(text)
    for _ in range(chance.randint(1, 4)):
        i, j = sorted(chance.randint(0, len(tokens)) for _ in range(2))
        borrowed = _TOKEN.findall(chance.choice(others))
        match chance.randrange(6):
            case 0:
                del tokens[i : i + chance.randint(1, 2)]
            case 1:
                tokens.insert(i, chance.choice(PIECES) + " ")
            case 2:
                tokens[i : i + 1] = [chance.choice(borrowed)]
            case 3:
                tokens[i:i] = borrowed[chance.randrange(len(borrowed)) :]
            case 4:
                tokens[i:j] = tokens[i:j][:12] * chance.choice([2, 2, 3, 40])
            case _:
                tokens[i:j] = chance.sample(tokens[i:j], j - i) if j - i < 6 else tokens[i:j]
    return "".join(tokens)


def text_for(seed):
    chance = random.Random(seed)
    texts = DOCUMENTS if seed % 4 == 0 else FORMULAS
    return damaged(chance.choice(texts), texts, chance)


def read_formula(text):
    with suppress(ShatterproofError), metered(20_000):
        user_claims.agreed_value(text, VALUES)
    with suppress(ShatterproofError), metered(20_000):
        user_claims.claim(text)


def attempt(seed):
    """Only our own errors may come out."""
    text, conventions = text_for(seed), NO_CONVENTIONS.completed()
    if seed % 4:
        read_formula(text)
        return
    with suppress(ShatterproofError):
        layout(text, NAMESPACE, conventions, has_goal=False)
    with suppress(ShatterproofError):
        for step in steps_of(expand_text(text, "notes.md" if seed % 8 else "notes.tex"))[:5]:
            with suppress(ShatterproofError):
                claim_of(step, step.conventions.completed())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--seed", type=int, default=random.randrange(10**9))
    options = parser.parse_args()
    deadline, slowest, places = time.monotonic() + 60 * options.minutes, (0, 0), set()
    for seed in itertools.count(options.seed):
        start = time.process_time()
        try:
            attempt(seed)
        except Exception:
            if (place := traceback.format_exc(-1).splitlines()[1]) not in places:
                print(
                    f"seed {seed}: {text_for(seed)[:300]!r}\n{traceback.format_exc(-1)}", flush=True
                )
            places.add(place)
        slowest = max(slowest, (time.process_time() - start, seed))
        if time.monotonic() > deadline:
            break
    print(f"{seed - options.seed + 1:,} texts; seed {slowest[1]} took longest: {slowest[0]:.1f} s")
    raise SystemExit(1 if places else 0)
