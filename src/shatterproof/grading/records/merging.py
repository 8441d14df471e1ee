"""Bring together the decisions in review.csv and in other copies of it.

A marking page or a spreadsheet may have been opened before the last run, and two markers may each
have a copy. Each row says what it held when `grade` wrote it, so a copy counts only for the rows
that a person has changed in it.
"""

import re
from dataclasses import dataclass, replace

from shatterproof.grading.records import review
from shatterproof.grading.records.folder import OutputFolder
from shatterproof.grading.records.review import ITEM_KEY, Review, Row
from shatterproof.values.errors import InputError

LAST_WRITTEN = ".review.csv"
# A browser names a second download "review (1).csv", and a spreadsheet may save in its own format.
_COPY = re.compile(r"review(?: ?\(\d+\)|-\d+)\.csv|review\.(?:xlsx|ods)")


@dataclass(frozen=True)
class Merged:
    review: Review
    copies: list[str]  # the names of the other files that decisions were taken from
    restored: int  # decisions of the last run that review.csv lacked, as it was an older copy
    edits: dict[str, str]  # for the ledger


def read(folder: OutputFolder) -> Merged:
    path, last = folder.path(review.FILE), review.read(folder.path(LAST_WRITTEN))
    found = review.read(path) if path.exists() else last
    edits = _new_edits(found, last, folder)
    rows, edited_in = dict(found.rows), dict.fromkeys(edits, review.FILE)
    restored = 0 if path.exists() else sum(any(row.decision) for row in rows.values())
    for key, newer in last.rows.items() if _is_older(found, last) else ():
        row = rows.get(key, replace(newer, marks="", comment="", applied_rubric=""))
        if key in edits:
            _refuse_second_item(row, newer)
        elif (row.decision, row.superseded) != (newer.decision, newer.superseded):
            rows[key] = _with_decision(row, newer)
            restored += 1
    names = sorted(file.name for file in folder.folder.iterdir() if _COPY.fullmatch(file.name))
    copies = [name for name in names if not folder.was_applied(name)]
    for name in copies:
        for key, row in _new_edits(review.read(folder.path(name)), last, folder).items():
            if key in edited_in and rows[key].decision != row.decision:
                raise InputError(
                    f"{folder.path(name)}, row {row.line}: {edited_in[key]} has another decision "
                    "for this answer; make them agree, or move the older file away"
                )
            _refuse_second_item(row, rows.get(key, row))
            rows[key] = _with_decision(rows.get(key, replace(row, added={})), row)
            edits[key], edited_in[key] = row, name
    return Merged(replace(found, rows=rows), copies, restored, dict(map(_identity, edits.values())))


def _new_edits(copy: Review, last: Review, folder: OutputFolder) -> dict[str, Row]:
    """Return the edits that no run has applied.

    A page that stays open saves its earlier edits again, and those may be outdated by now.
    """
    known = folder.edits.items() if _is_older(copy, last) else ()
    return {
        key: row for key, row in copy.rows.items() if row.is_edited and _identity(row) not in known
    }


def _identity(row: Row) -> tuple[str, str]:
    """Which row of which copy was edited, and to what."""
    return f"{row.key} {row.as_written}", review.digest(row.decision)


def _is_older(found: Review, last: Review) -> bool:
    """A file with no `as_written` column was made by hand, and is taken as it is."""
    revisions = {row.as_written.partition("-")[0] for row in found.rows.values() if row.as_written}
    return bool(last.rows and revisions - {last.revision})


def _with_decision(row: Row, source: Row) -> Row:
    kept = ("marks", "comment", "applied_rubric", "superseded", "basis")
    return replace(row, **{name: getattr(source, name) for name in kept})


def _refuse_second_item(row: Row, known: Row) -> None:
    """Raise if two markers have each added a different rubric item under one number."""
    is_same = row.as_written or (row.basis and row.basis == known.basis)
    if not is_same and row.decision != known.decision and (item := ITEM_KEY.fullmatch(row.key)):
        raise InputError(
            f"{row.place}: item #{item['number']} of {row.question} is already `{known.comment}`; "
            "give the new item another number, in its key and wherever it is applied"
        )
