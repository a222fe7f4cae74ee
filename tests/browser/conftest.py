"""The built site, served under a sub-path as Pages serves it, in a real browser."""

import os
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from filelock import FileLock
from playwright.sync_api import sync_playwright

from tools.commands.browser import launch_browser
from tools.commands.programs import build_quietly
from tools.files import BUILD
from tools.problems import BookError


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        try:
            started = launch_browser(playwright)
        except BookError as error:
            stop = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
            stop(str(error))
        yield started


@pytest.fixture(scope="package")
def html(browser, tmp_path_factory, worker_id):
    """One build for all of a run's workers."""
    own = tmp_path_factory.getbasetemp()
    copy = (own if worker_id == "master" else own.parent) / "pages" / "course"
    copy.parent.mkdir(exist_ok=True)
    with FileLock(copy.parent / "lock"):
        if not copy.exists():
            build_quietly()
            shutil.copytree(BUILD / "html", copy)
    return copy


@pytest.fixture(scope="package")
def site(html):
    handler = partial(QuietHandler, directory=html.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{html.name}/"
        server.shutdown()


@pytest.fixture
def visit(browser, site):
    """Open a page. An outside request, a missing file or an error fails the test."""
    problems, pages = [], []

    def block(route):
        problems.append(f"outside request: {route.request.url}")
        route.abort()

    def open_page(path, width=1280, scheme="light", height=900):
        size = {"width": width, "height": height}
        page = browser.new_page(viewport=size, color_scheme=scheme)
        pages.append(page)
        page.route(lambda url: not url.startswith(site), block)
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("console", lambda m: m.type == "error" and problems.append(m.text))
        page.on("response", lambda r: r.status >= 400 and problems.append(r.url))
        page.goto(site + path)
        page.evaluate("window.MathJax?.startup?.promise")
        page.evaluate("document.fonts.ready")
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not problems, str(problems)
