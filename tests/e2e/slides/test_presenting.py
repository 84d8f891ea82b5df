"""Slide view of a small course."""

from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from lecturepages.export.single_file import create_single_file
from lecturepages.site.build import build_site
from lecturepages.site.writer import write_site
from tests.support.demo_driver import PHONE, DemoDriver
from tests.support.small_course import DEMO, PUBLISHED_URL

LINES = [f"Line {index}." for index in range(40)]
LONG_TEXT = "\n\n".join(LINES)
FIRST_PAGE = f"""# One

Opening.

## Only notes

:::{{notes}}
For reading.
:::

## Lines

+++

Before the demo.

```{{demo}} line
The caption.
```

+++

+++

::::{{question}} Pick
:id: pick
Which?

- [x] This
  Yes.
- [ ] That
  No.

:::{{solution}}
Because.
:::
::::

## Long

{LONG_TEXT}
"""
PROJECTOR = {"viewport": {"width": 1024, "height": 768}}


@pytest.fixture(scope="module")
def builds_directory(tmp_path_factory):
    """Contains builds with `url` (published/) and without it (private/), and a single file."""
    directory = tmp_path_factory.mktemp("slides")
    source = directory / "source"
    files = {"a/1.md": FIRST_PAGE, "a/2.md": "# Two\n\nSecond page.", "demos/line.py": DEMO}
    for name, text in files.items():
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_text(text, encoding="utf-8")
    for name, url in {"private": "", "published": PUBLISHED_URL}.items():
        (source / "site.toml").write_text(f'title = "Small"\nurl = "{url}"')
        site = build_site(source)
        write_site(site.files, directory / name, source)
    (directory / "single.html").write_bytes(create_single_file(site, "a/1"))
    return directory


def press_keys(page, *keys, expected_slide):
    """Presses `keys`, if any, and asserts that the slide counter reads `expected_slide`."""
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator(".slide-number")).to_have_text(expected_slide)


def get_button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def read_qr_code(page):
    page.keyboard.press("q")
    image = page.locator(".qr img")
    expect(image).to_be_visible()
    assert image.bounding_box()["height"] > 500
    image_source = unquote(image.get_attribute("src"))
    page.keyboard.press("Escape")
    return image_source


def encode_qr_code(page, url):
    """Encodes `url` with the site's own QR script."""
    return unquote(
        page.evaluate(
            """(url) => new Promise((resolve) => {
                const { scripts } = JSON.parse(document.getElementById("site").textContent);
                const script = document.createElement("script");
                script.src = `../assets/${scripts.qr}`;
                script.onload = () => resolve(script.payload(url));
                document.head.append(script);
            })""",
            url,
        )
    )


def test_keyboard_navigates_slides_demos_and_questions(new_page, serve, builds_directory):
    page = new_page(**PROJECTOR)
    workers = []
    page.on("worker", lambda worker: workers.append(worker))
    page.goto(f"{serve(builds_directory / 'published', '/course/').url}a/1.html")
    demo = DemoDriver(page, "line").wait_until_live().set_controls(slope=3)
    get_button(page, "Present").click()
    press_keys(page, expected_slide="1 / 5")
    press_keys(page, "Space", expected_slide="2 / 5")
    assert page.locator("main").inner_text().split() == ["Lines", "Before", "the", "demo."]
    press_keys(page, "ArrowRight", expected_slide="3 / 5")
    expect(page.get_by_role("heading", name="Lines")).to_be_in_viewport()
    expect(page.get_by_text("The caption.")).to_be_hidden()

    # Sliders consume arrow keys and text inputs consume letters; neither consumes Page Up or Down.
    demo.get_slider("slope").focus()
    press_keys(page, "ArrowRight", expected_slide="3 / 5")
    assert demo.wait_until_idle().get_readout("end") == "24"
    assert read_qr_code(page) == encode_qr_code(page, f"{PUBLISHED_URL}demos/line.html#slope=4")
    demo.get_slider("slope").focus()
    press_keys(page, "PageUp", "PageDown", expected_slide="3 / 5")
    demo.get_input("slope").focus()
    press_keys(page, "End", "q", "Backspace", "PageDown", expected_slide="4 / 5")
    assert demo.wait_until_idle().get_readout("end") == "24"
    question_id = page.locator("form.question").get_attribute("id")
    assert read_qr_code(page) == encode_qr_code(page, f"{PUBLISHED_URL}a/1.html#{question_id}")

    press_keys(page, "d", expected_slide="3 / 5")
    press_keys(page, "PageDown", expected_slide="4 / 5")

    answer = page.get_by_text("Because.")
    for key, is_visible in [("a", True), ("a", False), ("PageDown", True)]:
        press_keys(page, key, expected_slide="4 / 5")
        expect(answer).to_be_visible(visible=is_visible)
    press_keys(page, "PageDown", expected_slide="5 / 5")
    seen_lines = set()
    while page.locator(".slide-hint").text_content() != "Next: Two":
        seen_lines |= get_visible_lines(page)
        press_keys(page, "PageDown", expected_slide="5 / 5")
    assert seen_lines | get_visible_lines(page) == set(LINES)

    press_keys(page, "f", "PageDown", expected_slide="1 / 1")
    expect(page.get_by_text("Second page.")).to_be_visible()
    page.wait_for_function("document.fullscreenElement")
    page.go_back()
    press_keys(page, expected_slide="5 / 5")
    press_keys(page, "Home", "ArrowDown", "ArrowDown", "Escape", expected_slide="3 / 5")
    expect(page.get_by_text("For reading.")).to_be_visible()
    expect(demo.root).to_be_in_viewport()
    assert demo.wait_until_live().get_readout("end") == "24"
    assert page.url.endswith("1.html#line.slope=4")
    assert len(workers) == 1


def get_visible_lines(page):
    return set(
        page.evaluate(
            """[...document.querySelectorAll("main > p")].filter((line) => {
                const { x, top, bottom } = line.getBoundingClientRect();
                const isTopmostAt = (y) => document.elementFromPoint(x + 2, y) === line;
                return isTopmostAt(top + 2) && isTopmostAt(bottom - 2);
            }).map((line) => line.textContent)"""
        )
    )


def test_touch_navigates_slides_from_file_url_without_site_url(new_page, builds_directory):
    page = new_page(**PHONE)
    page.goto(f"{(builds_directory / 'private/a/2.html').as_uri()}?view=slides&slide=99")
    get_button(page, "Previous").tap()
    press_keys(page, expected_slide="5 / 5")
    get_button(page, "Previous").tap()
    press_keys(page, expected_slide="4 / 5")
    page.reload()
    get_button(page, "Reveal").tap()
    expect(page.get_by_text("Because.")).to_be_in_viewport()
    assert page.evaluate("document.querySelector('main').scrollWidth") <= 360
    get_button(page, "QR code").tap()
    expect(page.locator(".qr")).to_contain_text("this site has none", use_inner_text=True)
    expect(page.locator(".qr img")).to_be_hidden()
    get_button(page, "Close").tap()
    get_button(page, "Help").tap()
    get_button(page, "First slide").tap()
    press_keys(page, expected_slide="1 / 5")
    get_button(page, "Leave").tap()
    expect(get_button(page, "Present")).to_be_visible()


@pytest.mark.slow
def test_slide_view_works_in_single_file(new_page, builds_directory):
    page = new_page(**PROJECTOR)
    page.goto(f"{(builds_directory / 'single.html').as_uri()}?view=slides#line.slope=5")
    press_keys(page, expected_slide="3 / 5")
    assert DemoDriver(page, "line").wait_until_live().get_readout("end") == "30"
    qr_code = read_qr_code(page)
    page.goto((builds_directory / "published/a/2.html").as_uri())
    assert qr_code == encode_qr_code(page, f"{PUBLISHED_URL}demos/line.html#slope=5")
