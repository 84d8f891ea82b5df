"""The presenter window of an instructor's build."""

import pytest
from playwright.sync_api import expect

from lecturepages.model.options import BuildOptions
from lecturepages.site.build import build_site
from lecturepages.site.writer import write_site
from tests.support.courses import write_files

FILES = {
    "1.md": """\
# One

Opening.

:::{instructor}
Greet them, with $x^2$.
:::

## Second

::: notes
After the heading.
:::

Body. [Inline aside.]{.instructor}

+++

Third slide.
""",
    "2.md": "# Two\n\n:::{instructor}\nOn the next page.\n:::",
}


@pytest.fixture(scope="module")
def site_directory(tmp_path_factory):
    source = write_files(tmp_path_factory.mktemp("presenter") / "course", FILES)
    site = build_site(source, options=BuildOptions(is_instructor=True))
    write_site(site.files, source.parent / "out", source)
    return source.parent / "out"


@pytest.mark.parametrize("is_served", [True, False])
def test_window_shows_notes_next_slide_and_timer_across_pages(
    site_directory, is_served, serve, page
):
    root = serve(site_directory, "/course/").url if is_served else f"{site_directory.as_uri()}/"
    page.goto(f"{root}1.html")
    expect(page.get_by_text("Greet them")).to_be_visible()
    page.get_by_role("button", name="Present", exact=True).click()
    expect(page.get_by_text("Greet them")).to_be_hidden()
    expect(page.get_by_text("Instructor copy")).to_be_in_viewport()
    with page.expect_popup() as popup:
        page.keyboard.press("p")
    presenter = popup.value
    notes, preview = presenter.locator(".presenter-notes"), presenter.locator("#page main")
    expect(notes).to_contain_text("Greet them")
    expect(preview.get_by_text("Body.")).to_be_visible()

    page.keyboard.press("PageDown")
    expect(notes).to_have_text("After the heading. Inline aside.", use_inner_text=True)
    expect(preview.get_by_text("Third slide.")).to_be_visible()
    expect(page.get_by_text("Inline aside.")).to_be_hidden()
    presenter.keyboard.press("PageDown")
    expect(page.get_by_text("Third slide.")).to_be_visible()
    expect(notes).to_have_text("This slide has no notes.")

    timer = presenter.get_by_role("timer")
    expect(timer).not_to_have_text("0:00")
    presenter.get_by_role("button", name="Next").click()
    expect(notes).to_have_text("On the next page.")
    assert timer.inner_text() != "0:00"
    presenter.get_by_role("button", name="Previous").click()
    expect(page.get_by_text("Third slide.")).to_be_visible()
    expect(notes).to_have_text("This slide has no notes.")
    timer_text = presenter.evaluate(
        """() => {
            document.querySelector(".reset-timer").click();
            return document.querySelector("[role=timer]").textContent;
        }"""
    )
    assert timer_text == "0:00"
