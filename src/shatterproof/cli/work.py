"""Shared by several commands: checking items in parallel, and choosing a page to write."""

import os
from collections.abc import Callable, Sequence
from operator import attrgetter
from pathlib import Path
from typing import TypeVar

import typer

from shatterproof.values.errors import InputError, Undecided

Item = TypeVar("Item")
T = TypeVar("T")


def each(
    work: Callable[[Item], T],
    items: Sequence[Item],
    jobs: int,
    if_lost: Callable[[Item, str], T] | None = None,
    name: Callable[[Item], str] = attrgetter("id"),
) -> list[T]:
    """The results in order, with progress shown. After Ctrl-C, those that were finished.

    If an item's worker dies twice, `if_lost` gives its result. Without it the command stops.
    """
    from shatterproof.display.terminal.progress import showing_progress
    from shatterproof.workers import Pool, WorkerDied, are_worthwhile

    def report_retry(item: Item, death: WorkerDied) -> None:
        progress.clear()
        typer.echo(f"{name(item)}: {death}; trying again", err=True)

    results: list[T] = []
    uses_workers = are_worthwhile(jobs, len(items))
    try:
        with (
            showing_progress() as progress,
            Pool(work, items, jobs, uses_workers, report_retry) as pool,
        ):
            for position, item in enumerate(items):
                progress(f"{position} of {len(items)} done; now {name(item)}")
                try:
                    results.append(pool.result(position))
                except WorkerDied as death:
                    reason = f"{death}; if memory ran out, use fewer --jobs or less --effort"
                    if if_lost is None:
                        raise Undecided(f"{name(item)}: {reason}") from None
                    results.append(if_lost(item, reason))
    except KeyboardInterrupt:
        typer.echo(f"stopped after {len(results)} of {len(items)}", err=True)
    return results


def check_page_writable(out: Path) -> None:
    """Raise InputError if the page cannot be written. Call this before the slow checks."""
    from shatterproof.display.html.pages import is_our_page
    from shatterproof.files.writing import check_replaceable

    target = Path(os.path.realpath(out))
    if target.exists() and not target.is_file():
        raise InputError(f"--out needs a file, such as {out / 'page.html'}")
    if out.suffix.lower() not in ("", ".html", ".htm"):
        raise InputError(f"the page is written as HTML; name it {out.with_suffix('.html')}")
    if not target.parent.is_dir():
        raise InputError(f"there is no folder {out.parent}; create it first")
    if not all(os.access(path, os.W_OK) for path in (target.parent, target) if path.exists()):
        raise InputError(f"{out} cannot be written: permission denied")
    check_replaceable(out, is_our_page, "shatterproof did not write it; choose another name")
