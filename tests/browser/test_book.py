"""The built book, served under a sub-path as GitHub Pages serves it."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from support import LESSONS, ROOT

PAGES = [
    "index",
    *(f"notebooks/{path.stem}" for path in LESSONS),
    *(f"exercises/{path.stem}" for path in sorted(ROOT.glob("exercises/*/*.ipynb"))),
]


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@pytest.fixture(scope="module")
def address(site):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=site.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        server.shutdown()


@pytest.fixture
def visit(page, address):
    """Open a page. Any request that leaves the book is stopped, and fails the test."""
    faults = []
    page.route(
        lambda url: not url.startswith(address),
        lambda route: (faults.append(route.request.url), route.abort()),
    )
    page.on("response", lambda response: response.ok or faults.append(response.url))
    page.on("pageerror", lambda error: faults.append(str(error)))

    def visit(name):
        page.goto(f"{address}{name}" + ".html" * ("." not in name))
        page.evaluate("window.MathJax?.startup?.promise")
        return page

    yield visit
    assert faults == []


@pytest.mark.parametrize("name", PAGES)
def test_a_page_shows_its_math_and_moves_its_pictures_offline(visit, name):
    page = visit(name)
    prose = page.evaluate("""() => {
        const article = document.querySelector('article').cloneNode(true);
        article.querySelectorAll('pre, code, mjx-container').forEach(node => node.remove());
        return article.textContent;
    }""")
    assert not re.findall(r"\\[a-zA-Z(\[]+|\$|\*\*", prose)
    assert page.locator("[data-mjx-error], [data-mml-node=mtext][fill=red]").count() == 0
    if name.startswith("notebooks"):
        assert page.locator("mjx-container svg").count() > 10 and page.locator(".bv-explorer").count() >= 1
    for explorer in page.locator(".bv-explorer").all():
        picture = explorer.locator("img")
        for slider in explorer.locator("input").all():
            before = picture.get_attribute("src")  # frames are named by their content
            slider.press("ArrowLeft" if slider.input_value() == slider.get_attribute("max") else "ArrowRight")
            expect(picture).not_to_have_attribute("src", before)
            assert picture.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0


def test_no_link_is_broken(site):
    pages = {
        path: BeautifulSoup(path.read_text("utf-8"), "html.parser")
        for path in site.rglob("*.html")
        if "_static" not in path.parts
    }
    broken = []
    for path, soup in pages.items():
        for tag in soup.select("[href], [src]"):
            link = urlsplit(tag.get("href") or tag.get("src") or "")
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            anchored = (
                not link.fragment or target not in pages or pages[target].find(id=unquote(link.fragment))
            )
            if not link.scheme and not (target.is_relative_to(site) and target.exists() and anchored):
                broken.append((path.name, link.geturl()))
    assert broken == [] and len(pages) > len(LESSONS)
