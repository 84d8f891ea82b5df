"""Every slide of the course, at a low and a high projector resolution."""

import re
from pathlib import Path

import pytest

from tests.support.demo_driver import SITE_SRC

pytestmark = pytest.mark.slow

AUDIT_SLIDES = Path(__file__).with_name("audit_slides.js").read_text(encoding="utf-8")
LECTURE_PAGES = sorted(
    file.relative_to(SITE_SRC).with_suffix(".html") for file in SITE_SRC.glob("*/*.md")
)


@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080)], ids=str)
def test_page_down_shows_all_content_at_legible_size(new_page, dist, site, size):
    page = new_page(viewport={"width": size[0], "height": size[1]}, reduced_motion="reduce")
    # Static frames have the same layout as live ones, so Python and Vega are blocked.
    blocked_scripts = [site.config["scripts"]["vega"], site.config["runtime"]["workerScript"]]
    blocked_scripts += [bundle["script"] for bundle in site.config["runtime"]["bundles"].values()]
    page.route(re.compile("|".join(map(re.escape, blocked_scripts))), lambda route: None)
    errors_by_page = {}
    for path in LECTURE_PAGES:
        page.goto(f"{(dist / path).as_uri()}?view=slides", wait_until="domcontentloaded")
        page.evaluate("Promise.all([...document.fonts].map((font) => font.load()))")
        audit = page.evaluate(AUDIT_SLIDES)
        last_number, slide_count = map(int, audit["lastSlideNumber"].split("/"))
        assert last_number == slide_count > 5, path
        audit["errors"] += [f"{slide}: vertical overflow" for slide in audit["overflowingSlides"]]
        if audit["errors"]:
            errors_by_page[path.name] = audit["errors"]
    assert LECTURE_PAGES
    assert not errors_by_page, "\n".join(
        f"{path} {error}" for path in errors_by_page for error in errors_by_page[path]
    )
