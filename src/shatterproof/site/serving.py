"""Serve a site on localhost, as a static host would."""

from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from shatterproof.values.errors import InputError


class _Handler(SimpleHTTPRequestHandler):
    # Windows may have scripts registered as plain text, which a browser refuses to run.
    extensions_map = {".js": "text/javascript"}  # noqa: RUF012

    def log_message(self, format: str, *args: Any) -> None:
        """Log nothing, so that the site's address stays on the screen."""

    def handle(self) -> None:
        with suppress(ConnectionError):  # the page was closed during a download
            super().handle()


def server(folder: Path, port: int) -> ThreadingHTTPServer:
    """Port 0 is any free one."""
    try:
        return ThreadingHTTPServer(("127.0.0.1", port), partial(_Handler, directory=str(folder)))
    except OSError as error:
        raise InputError(
            f"cannot serve on port {port}: {error.strerror}; choose another port"
        ) from None
