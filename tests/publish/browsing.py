"""What the tests of pages share: a build that runs no kernel, and looking at a page."""

import os

import pytest
from axe_playwright_python.sync_playwright import Axe

from problem_sets.publish import build
from problem_sets.publish.edition import parse_editions
from problem_sets.publish.pdf import find_browser

NEEDS_BROWSER = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not find_browser() and not os.environ.get("PROBLEM_SETS_REQUIRE_BROWSER"),
        reason="the browser tests need Chromium or Chrome on PATH",
    ),
]
WIDE, PHONE = {"width": 1280, "height": 800}, {"width": 375, "height": 667}
OPEN_ALL = "document.querySelectorAll('details').forEach(fold => fold.open = true)"


def build_stored(root, *requests):
    """Build from the notebooks' stored outputs, and return `build/`."""

    def stored(root, editions, then):
        for edition in editions:
            then(edition, edition.cells)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(build, "results", stored)
        build.build(root, parse_editions(root, requests))
    return root / "build"


def settle(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def assert_accessible(page):
    # The glyphs are hidden from assistive technology, and there are too many for axe to walk.
    page.evaluate("document.querySelectorAll('.math svg > g').forEach(glyphs => glyphs.remove())")
    for size, scheme, options in [
        (PHONE, "light", {}),
        (WIDE, "dark", {"runOnly": ["color-contrast", "link-in-text-block"]}),
    ]:
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=scheme)
        settle(page)
        results = Axe().run(page, options={"resultTypes": ["violations"], **options})
        found = [
            v for v in results.response["violations"] if v["impact"] in ("serious", "critical")
        ]
        assert not found, [(v["id"], v["nodes"][0]["html"][:200]) for v in found]
