"""The whole round trip through nbgrader's own pages."""

import sys

from playwright.sync_api import expect
from support import NAME, as_bytes, configure, grade, needs_confinement, points, run, worked

LAB = [sys.executable, "-m", "jupyterlab", "--no-browser"]


@needs_confinement
def test_from_fetching_to_a_mark_in_grades_csv(page, lab, course, tmp_path):
    home, exchange = tmp_path / "student", tmp_path / "exchange"
    home.mkdir()
    exchange.mkdir()
    configure(course, f"c.Exchange.root = {str(exchange)!r}")
    configure(
        home,
        f"c = get_config()\nc.Exchange.root = {str(exchange)!r}\nc.Exchange.cache = {str(tmp_path / 'cache')!r}",
    )
    configure(home, "c.CourseDirectory.course_id = 'bias-variance'")
    run("nbgrader", "release_assignment", NAME, cwd=course)

    with lab(LAB, home) as address:
        page.goto(f"{address}/lab?token=test")
        page.get_by_role("menuitem", name="Nbgrader").click()
        page.get_by_role("menuitem", name="Assignment List").click()
        page.get_by_role("button", name="Fetch", exact=True).click()
        expect(page.get_by_role("button", name="Submit")).to_be_visible()
        assert sorted(path.name for path in (home / NAME).iterdir()) == [f"{NAME}.ipynb", "practice.json"]
        (home / NAME / f"{NAME}.ipynb").write_bytes(as_bytes(worked(written=True)))
        page.locator("#fetched_assignments_list").get_by_text(NAME).first.click()
        page.get_by_role("button", name="Validate").click()
        expect(page.get_by_text("Success! Your notebook passes all the tests.")).to_be_visible()
        page.get_by_role("button", name="Ok").click()
        page.get_by_role("button", name="Submit").click()
        expect(page.locator("#submitted_assignments_list")).to_contain_text(NAME)

    with lab(LAB, course) as address:
        page.goto(f"{address}/formgrader?token=test")
        page.locator("td.collect a").click()
        expect(page.get_by_text("Successfully collected")).to_be_visible()
        page.goto(f"{address}/formgrader/manage_submissions/{NAME}")
        page.locator("td.autograde a").click()
        expect(page.get_by_text("Successfully autograded")).to_be_visible()
        page.goto(f"{address}/formgrader/submissions/" + page.evaluate(
            f"fetch('/formgrader/api/submitted_notebooks/{NAME}/{NAME}', {{headers: {{Authorization: 'token test'}}}}).then(r => r.json()).then(list => list[0].id)"
        ))  # fmt: skip
        expect(page.locator("#pointwise_parts")).to_have_attribute("placeholder", "2")
        with page.expect_response(lambda response: response.request.method == "PUT" and response.ok):
            page.locator("input#written").fill("3")
            page.locator("input#written").press("Tab")

    rows, said = grade(course)
    assert "Ran 0 " in said
    assert [(row["written"], row["score"]) for row in rows.values()] == [
        ("3", str(sum(points().values()) + 3))
    ]
