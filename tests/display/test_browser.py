"""The report in headless Chromium, served from a local server that records each request."""

import json
import os
import re
import shutil
import subprocess
from html import unescape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")

FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
    *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
]
PHONE, PAPER = 360, 688  # A4 less the page's margins, in CSS pixels

# A window cannot be as narrow as a phone, so each page is measured in a frame.
PROBE = """
<pre></pre>
<script>
function measure(page) {
  page.querySelectorAll("details").forEach(details => details.open = true);
  const all = selector => [...page.querySelectorAll(selector)];
  const box = element => element.getBoundingClientRect();
  const width = page.documentElement.clientWidth;
  return {
    overflow: page.documentElement.scrollWidth - width,
    cut: all("math *").filter(part => box(part).right > width).map(part => part.textContent),
    stacked: all("mfrac").map(f => box(f.firstChild).bottom <= box(f.lastChild).top + 1),
    fonts: [...page.fonts].map(font => font.status),
    pictures: all("svg[role=img]").map(svg => [box(svg).width, svg.ariaLabel]),
    planted: all(".planted, script").length,
    text: page.body.textContent,
  };
}
onload = () => {
  const frames = [...document.querySelectorAll("iframe")];
  const measured = frames.map(frame => [frame.name, measure(frame.contentDocument)]);
  document.querySelector("pre").textContent = JSON.stringify(Object.fromEntries(measured));
};
</script>
"""


def without_policy(page):
    """The page's policy would block a request or a script, and so hide that one was written."""
    bare, count = re.subn(r'<meta http-equiv="Content-Security-Policy"[^>]*>', "", page)
    assert count == 1
    return bare


@pytest.fixture(scope="module")
def seen(lecture_page, page_of, hostile_file, tmp_path_factory):
    printed = lecture_page.replace("@media screen", "@media tv").replace(
        "@media print", "@media all"
    )
    hostile = page_of(hostile_file, title="</title><b class=planted>")
    frames = {
        "phone": (PHONE, lecture_page),
        "paper": (PAPER, without_policy(printed)),
        "hostile": (PHONE, without_policy(hostile)),
        "control": (PHONE, "<img class=planted src=/seen><p style='width: 900px'>wide"),
    }
    pages = {f"/{name}": page for name, (_, page) in frames.items()}
    pages["/"] = PROBE + "".join(
        f'<iframe name="{name}" src="/{name}" width="{width}"></iframe>'
        for name, (width, _) in frames.items()
    )
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(pages.get(self.path, "").encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        profile = f"--user-data-dir={tmp_path_factory.mktemp('profile')}"
        url = f"http://127.0.0.1:{server.server_port}/"
        command = [CHROMIUM, *FLAGS, profile, "--hide-scrollbars", "--dump-dom", url]
        dom = subprocess.run(command, capture_output=True, check=True, timeout=120).stdout.decode()
        server.shutdown()
    measured = json.loads(unescape(re.search("<pre>(.*?)</pre>", dom, re.DOTALL)[1]))
    return {**measured, "others": set(requests) - {*pages, "/favicon.ico"}}


def test_the_probe_can_see_faults(seen):
    assert seen["control"]["overflow"] > 0
    assert seen["control"]["planted"] == 1


def test_nothing_overflows_a_phone(seen):
    assert seen["phone"]["overflow"] == seen["hostile"]["overflow"] == 0


def test_no_formula_is_cut_in_print(seen):
    assert (seen["paper"]["overflow"], seen["paper"]["cut"]) == (0, [])


def test_mathematics_and_pictures_are_drawn(seen):
    phone = seen["phone"]
    assert set(phone["stacked"]) == {True}
    assert phone["fonts"] == ["loaded"]
    assert len(phone["pictures"]) == 9
    assert all(300 < width <= PHONE and len(label) > 40 for width, label in phone["pictures"])


def test_no_request_is_made(seen, lecture_page):
    assert seen["others"] == {"/seen"}  # the control's
    assert not re.search(r"https?:|src=|@import|url\((?!\"data:)", lecture_page)


def test_hostile_text_stays_text(seen):
    assert seen["hostile"]["planted"] == seen["phone"]["planted"] == 0
    for text in (
        "</math></svg></style></title><img class=planted src=/leak>",
        "A <img class=planted src=/leak> summary.",
        "<iframe class=planted",
        "<i class=planted>",
        '"><b class=planted>',
        "{{ 7*7 }}",
    ):
        assert text in seen["hostile"]["text"]
