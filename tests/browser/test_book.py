"""The built book, served under a sub-path as GitHub Pages serves it."""

import re
from urllib.parse import unquote, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from support import LESSONS, NOTEBOOKS, ROOT

from bvlib.course.book import execute
from bvlib.explore.explorer import DPI
from bvlib.plots.style import FONT
from bvlib.student.start import unpaired

PAGES = [
    *(path.stem for path in sorted(ROOT.glob("book/*.md"))),
    *(f"docs/{path.stem}" for path in sorted(ROOT.glob("docs/*.md"))),
    *(f"notebooks/{path.stem}" for path in NOTEBOOKS),
    *(f"exercises/{path.stem}/{path.stem}" for path in sorted(ROOT.glob("exercises/*/*.ipynb"))),
]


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


def shows_its_math(page):
    prose = page.evaluate("""() => {
        const article = document.querySelector('article').cloneNode(true);
        article.querySelectorAll('pre, code, .sig, script, mjx-container').forEach(node => node.remove());
        return article.textContent;
    }""")
    assert not re.findall(r"\\[a-zA-Z(\[]+|\$|\*\*", prose)
    assert page.locator("[data-mjx-error], [data-mml-node=mtext][fill=red]").count() == 0


def moves_its_pictures(page):
    for explorer in page.locator(".bv-explorer").all():
        picture = explorer.locator("img")
        for slider in explorer.locator("input").all():
            before = picture.get_attribute("src")  # frames are named by their content
            slider.press("ArrowLeft" if slider.input_value() == slider.get_attribute("max") else "ArrowRight")
            expect(picture).not_to_have_attribute("src", before)
            assert picture.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0


def is_accessible(page, theme):
    page.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
    page.wait_for_function("!document.getAnimations().length")  # the theme's transitions
    found = Axe().run(page, "article", {"preload": False, "resultTypes": ["violations"]}).response
    assert [
        (theme, v["id"], v["nodes"][0]["html"][:150], v["nodes"][0]["failureSummary"][-250:])
        for v in found["violations"]
        if v["impact"] in ("serious", "critical")
    ] == []


def text_sizes(page, within):
    """In pixels on the screen, for each figure that shows. Lessons' figures have 200 pixels to the inch."""
    shown = page.evaluate(
        """within => [...document.querySelectorAll(`${within} img`)].filter(i => i.checkVisibility()).map(i => {
            const box = i.getBoundingClientRect();
            return [Math.min(box.width / i.naturalWidth, box.height / i.naturalHeight), !!i.closest('.bv-explorer')];
        })""",
        within,
    )
    return [scale * (DPI if explorer else 200) * FONT / 72 for scale, explorer in shown]


def fits_a_phone(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function("!document.getAnimations().length")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    for image in page.locator("article img").all():
        assert len(image.get_attribute("alt")) > 40
        stretch = image.evaluate("i => i.clientWidth / i.clientHeight / (i.naturalWidth / i.naturalHeight)")
        assert stretch == pytest.approx(1, abs=0.03)
    assert min(text_sizes(page, "article"), default=9) >= 8.5
    assert page.evaluate(
        "[...document.querySelectorAll('.cell_output pre')].every(p => p.scrollWidth <= p.clientWidth + 1)"
    )


@pytest.mark.parametrize("name", PAGES)
def test_a_page_works_offline_for_every_reader(visit, page, name):
    """One visit for all the checks, because typesetting a page takes seconds."""
    loaded = []
    page.on("response", lambda response: loaded.append(response))
    visit(name)
    own = [response for response in loaded if response.request.resource_type in ("document", "image")]
    weight = sum(int(response.headers["content-length"]) for response in own)
    assert 5_000 < weight < 3_000_000
    if name.startswith("notebooks"):
        assert 50_000 < weight < 710_000
    if name.removeprefix("notebooks/") in [path.stem for path in LESSONS[1:]]:
        assert page.locator("mjx-container svg").count() > 10 and page.locator(".bv-explorer").count() >= 1
    assert page.locator("article summary[aria-label]").count() == 0  # a fold is named by its visible words
    shows_its_math(page)
    # The insides of formulas are MathJax's, not ours, and they would be most of axe's work.
    page.evaluate("document.querySelectorAll('mjx-container > *').forEach(node => node.replaceChildren())")
    moves_its_pictures(page)
    is_accessible(page, "light")
    fits_a_phone(page)
    is_accessible(page, "dark")


def test_no_link_is_broken(site):
    pages = {
        path: BeautifulSoup(path.read_text("utf-8"), "html.parser")
        for path in site.rglob("*.html")
        if not {"_static", "lite"} & set(path.parts)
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


def test_recall_answers_back_and_search_finds_a_lesson(visit):
    page = visit("notebooks/01-two-ways-to-fail")
    option = page.locator("details", has_text="It holds x fixed")
    assert "It holds" not in option.inner_text()
    option.locator("summary").press("Enter")
    assert "Yes. It holds x fixed" in option.inner_text()
    expect(visit("search.html?q=Stein").locator("#search-results")).to_contain_text("4. Estimators")
    snippets = visit("search.html?q=shrinkage").locator("#search-results .context")
    expect(snippets.nth(3)).to_be_visible()
    assert not re.search(r"\\|\.ipynb|\.pdf|Contents", " ".join(snippets.all_inner_texts()))
    assert visit("glossary").locator("#term-Overfitting").count() == 1


def test_an_optional_section_is_folded_and_the_next_is_not(visit):
    page = visit("notebooks/03-polynomials")
    inside = page.get_by_text("condition number: powers 9e")
    assert (
        not inside.is_visible()
        and page.get_by_text("A least-squares prediction is a weighted sum").is_visible()
    )
    page.get_by_text("Show this section").click()
    assert inside.is_visible()


def test_a_frame_that_fails_to_load_leaves_no_stale_picture(page, address):
    page.goto(f"{address}notebooks/04-estimators.html")
    page.route("**/frames/*", lambda route: route.abort())
    page.locator(".bv-explorer input").press("End")
    expect(page.locator(".bv-explorer p")).to_contain_text(re.compile("Dividing by 14.*could not be loaded"))
    expect(page.locator(".bv-explorer img")).to_be_hidden()


def test_each_lessons_problems_print_on_a_page_of_their_own(visit):
    assert len(re.findall(rb"/Type /Page\b", visit("problems").pdf(format="A4"))) == len(LESSONS)


def test_the_menu_opens_on_a_phone(visit, page):
    page.set_viewport_size({"width": 390, "height": 800})
    visit("index").locator("button.primary-toggle:visible").click()
    expect(page.get_by_role("link", name="Glossary")).to_be_visible()


def test_the_summary_prints_on_one_page(visit):
    assert (
        len(
            re.findall(
                rb"/Type /Page\b", visit("summary").pdf(format="A4", margin={"top": "1cm", "bottom": "1cm"})
            )
        )
        == 1
    )


def test_a_lesson_downloads_as_students_get_it(visit):
    page = visit("notebooks/04-estimators")
    link = page.locator("a.btn-download-source-button").evaluate("a => a.href")
    assert page.request.get(link).body() == unpaired(ROOT / "notebooks/04-estimators.ipynb")


@pytest.mark.parametrize("deck", ["index", *(path.stem[:2] for path in LESSONS)])
def test_every_slide_fits_has_notes_and_turns_with_a_clicker(visit, page, deck):
    page.set_viewport_size({"width": 1280, "height": 720})
    visit(f"slides/{deck}").wait_for_function("Reveal.isReady()")
    assert page.evaluate("Reveal.getTotalSlides()") > (35 if deck == "index" else 7)
    while True:
        slide = page.evaluate("""() => {
            const slide = Reveal.getCurrentSlide();
            return {text: slide.innerText, height: slide.scrollHeight, width: slide.scrollWidth, notes: Reveal.getSlideNotes()};
        }""")
        assert slide["height"] <= 720 and slide["width"] <= 1200 and len(slide["notes"] or "") > 30, slide
        code = page.locator("section.present:not(.stack) :is(pre, pre code)")
        assert code.evaluate_all("all => all.every(each => each.scrollWidth <= each.clientWidth + 1)"), slide
        assert not re.search(r"\\[a-zA-Z(\[]|\$|\{\{", slide["text"])
        assert min(text_sizes(page, "section.present:not(.stack)"), default=20) >= 20, slide
        if page.evaluate("Reveal.isLastSlide()"):
            break
        before = page.evaluate(
            "Reveal.getCurrentSlide().querySelector('input')?.focus(), Reveal.getSlidePastCount()"
        )
        page.keyboard.press("PageDown")
        assert page.evaluate("Reveal.getSlidePastCount()") == before + 1


def test_a_slider_moved_in_one_window_moves_in_the_other(visit, address):
    room = visit("slides/04.html#/7")
    speaker = room.context.new_page()
    speaker.goto(f"{address}slides/04.html?receiver#/7")
    speaker.locator(".bv-explorer input").press("ArrowUp")
    expect(room.locator(".bv-explorer p")).to_contain_text("Dividing by 5")


def test_a_rebuild_runs_only_what_changed(tmp_path, monkeypatch, capsys):
    scripts = [tmp_path / "a.py", tmp_path / "b.py"]
    monkeypatch.setattr(execute, "run_notebook", lambda notebook, *_, **__: notebook)

    def ran():
        execute.run_lessons(scripts, tmp_path / "cache")
        return sorted(re.findall(r"Running (\w)", capsys.readouterr().out))

    for script in scripts:
        script.write_text("# %%\n1\n")
    assert (ran(), ran()) == (["a", "b"], [])
    scripts[1].write_text("# %%\n2\n")
    assert ran() == ["b"]
    monkeypatch.setattr(execute, "library_digest", lambda: "another")
    assert ran() == ["a", "b"]
