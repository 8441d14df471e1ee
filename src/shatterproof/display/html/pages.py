"""HTML pages that load nothing from the network. Each extends templates/page.html."""

from base64 import b64encode
from importlib.metadata import version
from importlib.resources import files
from typing import Any

from shatterproof.display.html.fragments import templates


def page(template: str, **values: Any) -> str:
    # Phones have no font that can stretch a bracket.
    font = files("shatterproof.display").joinpath("templates", "stix-two-math.woff").read_bytes()
    shared = {"font": b64encode(font).decode(), "version": version("shatterproof")}
    return templates().get_template(template).render(**shared, **values).lstrip()


def is_our_page(content: bytes) -> bool:
    """Recognise a page that we wrote, by the name of its embedded font."""
    return b'font-family: "Report Math"' in content
