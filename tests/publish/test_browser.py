"""The real pages in a real browser. They are built from the stored outputs, which takes seconds."""

import os
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

from problem_sets.publish import build
from problem_sets.publish.edition import parse_editions
from problem_sets.publish.init import copy_collection
from problem_sets.publish.pdf import find_browser
from tests.support import NOTEBOOKS

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not find_browser() and not os.environ.get("PROBLEM_SETS_REQUIRE_BROWSER"),
        reason="the browser tests need Chromium or Chrome on PATH",
    ),
]

HANDOUTS = [f"solutions/{path.stem}.html" for path in NOTEBOOKS]
SHEETS = [f"student/{path.stem}.html" for path in NOTEBOOKS]
PAGES = ["index.html", "student/index.html", *HANDOUTS, *SHEETS]
WIDE, PHONE = {"width": 1280, "height": 800}, {"width": 375, "height": 667}
OPEN_ALL = "document.querySelectorAll('details').forEach(fold => fold.open = true)"
TWO_FRAMES = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    def stored(root, editions, then):
        for edition in editions:
            then(edition, edition.cells)

    root = tmp_path_factory.mktemp("site")
    copy_collection(root)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(build, "results", stored)
        build.build(root, parse_editions(root, []))
    return root / "build"


@pytest.fixture(scope="module")
def browser():
    assert find_browser(), "PROBLEM_SETS_REQUIRE_BROWSER is set, but there is no browser on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser())


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport=WIDE, offline=True)
    page.set_default_timeout(120_000)
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert not errors


@pytest.mark.parametrize("name", PAGES)
def test_page(site, page, name):
    path, requests = site / name, []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    page.evaluate(OPEN_ALL)

    assert path.stat().st_size < 5_000_000
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
    assert page.evaluate("[...document.images].every(image => image.alt && image.naturalWidth)")
    assert page.locator(".math").count() == page.locator(".math math").count()
    assert page.evaluate(
        "[...document.querySelectorAll('use')].every("
        "use => document.getElementById(use.getAttribute('href').slice(1)))"
    )

    for link in set(page.evaluate("[...document.links].map(link => link.href)")):
        url = urlsplit(link)
        if url.scheme == "file":
            target = Path(url2pathname(url.path))
            assert target.is_file(), link
            assert not url.fragment or f'id="{unquote(url.fragment)}"' in target.read_text("utf-8")
            assert not name.startswith("student/") or target.parent == path.parent, link

    for size in (WIDE, PHONE):
        page.set_viewport_size(size)
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]

    page.evaluate("document.querySelectorAll('pre, code, .math').forEach(node => node.remove())")
    raw = re.findall(r".{0,30}(?:\$|\\[a-zA-Z(\[]|\*\*|\]\().{0,30}", page.inner_text("main"))
    assert not raw, "TeX or Markdown was left as typed"


@pytest.mark.parametrize("name", PAGES)
def test_accessibility(site, page, name):
    page.goto((site / name).as_uri())
    page.evaluate(OPEN_ALL)
    # The glyphs are hidden from assistive technology, and there are too many for axe to walk.
    page.evaluate("document.querySelectorAll('.math svg > g').forEach(glyphs => glyphs.remove())")
    for size, scheme, options in [
        (PHONE, "light", {}),
        (WIDE, "dark", {"runOnly": ["color-contrast", "link-in-text-block"]}),
    ]:
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=scheme)
        page.evaluate(TWO_FRAMES)
        results = Axe().run(page, options={"resultTypes": ["violations"], **options})
        found = [
            v for v in results.response["violations"] if v["impact"] in ("serious", "critical")
        ]
        assert not [(v["id"], v["nodes"][0]["html"][:200]) for v in found]


@pytest.mark.parametrize("name", HANDOUTS)
def test_solutions_hide_open_one_at_a_time_and_print_unfolded(site, page, name):
    page.goto((site / name).as_uri())
    answers = page.locator(".answer:visible")
    total = answers.count()
    assert total >= page.locator(".statement").count() > 0

    page.click("#solutions")
    assert page.locator(":is(.answer, .erratum, .try, figure):visible").count() == 0
    assert page.locator(".statement:visible").count() == page.locator(".statement").count()
    first = page.locator(".solution:has(.answer)").first
    first.locator("summary").first.click()
    assert page.locator(".solution[open]").count() == 1
    assert answers.count() == first.locator(".answer").count()

    page.emulate_media(media="print")
    assert answers.count() == total and not page.is_visible("#contents")


def test_the_contents_stay_in_reach(site, page):
    page.goto((site / HANDOUTS[0]).as_uri() + "#main-results")
    assert page.locator("#contents .top").bounding_box()["y"] >= 0
    page.set_viewport_size(PHONE)
    assert not page.is_visible("#contents")
    page.click(".open-contents")
    link = page.locator("#contents .level-3 a").nth(3)
    target = link.get_attribute("href")
    link.click()
    assert not page.is_visible("#contents")
    assert 40 < page.locator(f'[id="{target[1:]}"]').bounding_box()["y"] < 120
