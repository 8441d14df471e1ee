"""The workbench's templates, which build on the report's. They escape whatever they are given."""

from functools import cache
from typing import Any

import jinja2
from markupsafe import Markup

from shatterproof.display.html.fragments import templates


@cache
def _environment() -> jinja2.Environment:
    shared = templates()
    assert shared.loader
    own = jinja2.PackageLoader("shatterproof.site")
    return shared.overlay(loader=jinja2.ChoiceLoader([own, shared.loader]))


def rendered(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(**values)


def fragment(macro: str, *arguments: Any) -> Markup:
    """A macro of templates/answers.html."""
    return Markup(getattr(_environment().get_template("answers.html").module, macro)(*arguments))
