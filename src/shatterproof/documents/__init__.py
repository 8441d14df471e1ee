"""Read the mathematics of a LaTeX or Markdown document. See docs/notes.md.

A document passes through these modules in order:

    files, markdown, macros   the files, as one LaTeX text with the author's macros expanded
    outline, displays         that text, as headings, environments and sentences with formulas
    phrases                   which part of a sentence assumes, and which part claims
    conditions, comments      what a phrase or a comment says about its letters
    steps                     each relation sign of a display, with the conditions in force there

All of it is still text. `checking.notes` makes claims of it, and `proofs.reading.written` a proof.
"""
