"""Plants a marker in every private position, and searches every byte of every output for it."""

import re
from itertools import count
from random import Random
from textwrap import indent

import pytest

from lecturepages.export.archive import create_site_zip
from lecturepages.export.moodle.bank import create_question_bank
from lecturepages.export.scorm import create_scorm_package
from lecturepages.export.single_file import create_single_file
from lecturepages.site.build import build_site
from lecturepages.site.summary import format_summary
from tests.support.courses import get_errors, write_files
from tests.support.decoding import find_markers

# In these templates, @S becomes a private marker and @P a public one.
DRAFT_HEADERS = [
    *(
        f"---\n{marker}\n---"
        for marker in ["draft: true", "Draft: true", "draft:true", "draft：true"]
    ),
    *(
        f"---\ntitle: @S\n{marker}\n---"
        for marker in ["draft: yes", 'published: "false"', "DRAFT:1"]
    ),
    "\n---\ndraft: true\n---",
    "---\n\ndraft: true\n---",
    "\n \n--- \n\ntitle: @S\ndraft : true # for now\n\n---",
    "\ufeff---\ndraft: true\ndraft: false\n...",
    '+++\ntitle = "@S"\ndraft = true\n+++',
]
PRIVATE_BLOCKS = [
    *(
        f"::: {attributes}\n## @S\n@S ![](img/private.png) [x](_extra/unlinked.md)\n:::"
        for attributes in [
            "{.content-hidden}",
            '{.content-visible when-profile="teacher"}',
            '{.content-hidden unless-profile="teacher"}',
            '{.content-visible when-format="pdf"}',
            "{.hidden}",
            "{#a .callout-tip .hidden}",
            "notes",
            "{.notes}",
            "{instructor} @S",
            "{.instructor}",
            "instructor",
        ]
    ),
    '::: {.content-hidden when-format="pdf"}\n@P\n:::',
    ":::{notes}\n@P\n:::",
    ":::{note} @S\n:class: hidden\n@S\n:::",
    "::: {.hidden}\nA note.^[@S] {nonsense}`@S`\n:::",
    "@P [@S]{.content-hidden} @P [@S]{.instructor}",
    "```{Instructor}\n@S^[@S]\n```",
    "```{.python .content-hidden}\n@S\n```",
    "% @S\n% @S",
    "@P\n%@S\n@P",
    "@P %%@S%% @P",
    "%%\n@S\n\n- @S\n%%",
    "@P <!-- @S\n\n@S --> @P",
    "@P <!-- @S\n- @S\n- @S -->",
    "@P <!-- @S\n\n```\n@S\n\n-->\n\n@P <!-- @S\n\n@S -->",
    "<div>@P <!-- @S\n\n@S --></div>",
    "| @P <!-- @S --> | %%@S%% |\n|-|-|",
    "![@P <!-- @S -->](img/public.png)",
    "$$\nx % @S\n$$",
    "`<!--` @P `-->` and `%%` @P `%%`",
    "```text\n% @P\n<!-- @P -->\n%%@P%%\n```",
]
SOLUTIONS = [
    "::: {.solution}\n@S\n:::",
    "```{solution} exercise\n@S ![](img/private.png)\n```",
    "::::{question} @P\n$$x$$\n:::{solution}\n@S^[@S]\n:::\n::::",
    "::::{question} @P\n:answer: 1\nOne?\n\n::: {.solution}\n@S\n:::\n::::",
    "## Answers {.solution}\n@S\n\n## @P",
    ":::{question} @P\n:generate: withheld\n:::",
    "::::{exercise} @P\n```python\nx = 0\n```\n```{cases}\nx\n```\n"
    ":::{solution}\n```python\nx = len('@S') // 99 + 1\n```\n:::\n::::",
]
CONTAINERS = [
    lambda text: text,
    lambda text: "- Item\n\n" + indent(text, "  "),
    lambda text: indent(text, "> ", lambda _: True),
    lambda text: f"::::::{{tip}}\n{text}\n::::::",
    lambda text: f"::::::{{question}} @P\n:answer: 1\nOne?\n:::::{{hint}}\n{text}\n:::::\n::::::",
]
DEMO = """\
from pathlib import Path
from pycore.demo import Frame, Slider, State
{header}
DATA = Path(__file__).parent.parent / "data"
class Settings(State):
    n = Slider("n", 0, 9, 0, step=1)
def frame(s):
    return Frame(str({value}))
"""
GENERATOR = """\
from pycore.practice import Variant
{}
def question(rng): return Variant('?', 1, solution={})
"""
FILES = {
    "site.toml": 'data = ["tables/*.txt"]',
    "index.md": "[More](_extra/linked.md)\n```{demo} public\n```",
    "other.md": "```{setup}\nimport build_only\n```\n:::{question}\n:generate: public\n:::",
    "build_only.py": "open(__file__[:-13] + 'data/marks.csv').close()  # @S\nKEY = '@S'",
    "uses_demo.md": "---\ndraft: true\n---\n```{demo} of_draft\n```\n"
    ":::{question}\n:generate: of_draft\n:::",
    "hides_demo.md": "::: {.hidden}\n```{demo} hidden\n```\n:::",
    "Drafts/a.md": "@S\n```{demo} of_directory\n```",
    "draft/a.md": "@S",
    "week/_drafts/a.md": "@S",
    "_extra/linked.md": "@P [App](/static/_app/index.html)",
    "_extra/unlinked.md": "@S",
    "_part.md": "@S",
    "~$index.md": "@S",
    "img/public.png": "@P",
    "img/private.png": "@S",
    "static/public.txt": "@P",
    "static/_private/a.txt": "@S",
    "static/_app/index.html": "@P",
    "static/_app/script.js": "@P",
    "static/.env": "@S",
    "static/drafts/a.txt": "@S",
    "tables/listed.txt": "@P",
    "tables/other.csv": "@S",
    **{f"data/{name}": "@P" for name in ["opened0.csv", "named.csv", "runs/a.csv", "set_7.csv"]},
    **{
        f"data/{name}": "@S" for name in ["marks.csv", "runs/key.txt", "old/named.csv", "draft.csv"]
    },
    **{f"demos/{name}": "@S" for name in ["secrets.env", "answers.txt", "wave.py.bak"]},
    "demos/public.py": DEMO.format(
        header='"marks.csv is private"\nfrom demos import _shared',
        value="""len((DATA / ("opened" + str(0) + ".csv")).read_text())"""
        """ + len([*DATA.glob("runs/*.csv")])"""
        """ if s.n != 0.5 else [open(DATA / "named.csv"), open(DATA / f"set_{s.n}.csv")]""",
    ),
    "demos/_shared.py": "TEXT = '@P'",
    "demos/unused.py": DEMO.format(header="", value="'@P'"),
    "demos/of_draft.py": DEMO.format(header="from demos import _exam", value="'@S', 'draft.csv'"),
    "demos/of_directory.py": DEMO.format(header="", value="'@S'"),
    "demos/hidden.py": DEMO.format(header="", value="'@S'"),
    "demos/_exam.py": "TEXT = '@S'",
    "questions/public.py": GENERATOR.format("", "'@P'"),
    "questions/of_draft.py": GENERATOR.format("", "'@S'"),
    "questions/withheld.py": GENERATOR.format("from questions._working import TEXT", "TEXT"),
    "questions/_working.py": "TEXT = '@S'",
}


def create_course(directory, seed):
    """The course's directory, and its files with their markers."""
    random, files = Random(seed), dict(FILES)

    def compose_page(blocks, containers):
        blocks = [random.choice(containers)(block) for block in random.sample(blocks, len(blocks))]
        return "\n\n***\n\n".join(blocks)

    for index, header in enumerate(DRAFT_HEADERS):
        files[f"page{index}.md"] = f"{header}\n# @S\n@S ![](img/private.png)"
    for index in range(3):
        files[f"blocks{index}.md"] = compose_page(PRIVATE_BLOCKS, CONTAINERS)
    for index, first in enumerate(SOLUTIONS):  # The first block supplies the page's description.
        others = compose_page([block for block in SOLUTIONS if block != first], CONTAINERS[:1])
        files[f"solutions{index}.md"] = f"---\nsolutions: false\n---\n{first}\n\n{others}"
    numbers = count()
    for name, text in files.items():
        text = re.sub(
            "@([SP])", lambda m: f"{'SECRET' if m[1] == 'S' else 'PUBLIC'}{next(numbers)}X", text
        )
        files[name] = (
            text.replace("\n", random.choice(["\n", "\r\n"])) if name.endswith(".md") else text
        )
    source = write_files(directory / "course", files)
    write_files(directory, {"outside/key.txt": "SECRET9999X"})
    (source / "static/file.txt").symlink_to(directory / "outside/key.txt")
    (source / "static/directory").symlink_to(directory / "outside")
    (source / "static/unfinished").symlink_to(source / "Drafts")
    (source / "static/everything").symlink_to(source)
    (source / "week/cycle").symlink_to(source)
    return source, files


def select_markers(markers, prefix):
    return {marker for marker in markers if marker.startswith(prefix)}


def search_files(files):
    return set().union(
        *(find_markers(name.encode()) | find_markers(data) for name, data in files.items())
    )


@pytest.fixture(scope="module")
def first_site(tmp_path_factory):
    source, files = create_course(tmp_path_factory.mktemp("privacy"), seed=0)
    return build_site(source), files


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_site_and_bank_hold_every_public_marker_and_no_private_one(tmp_path, seed):
    source, files = create_course(tmp_path, seed)
    site = build_site(source)
    public = select_markers(find_markers("".join(files.values()).encode()), "PUBLIC")
    assert search_files(site.files) == public
    in_bank = find_markers(create_question_bank(site))
    assert in_bank and in_bank <= public
    assert not [page.path for page in site.pages if "cycle" in page.path]


def test_archives_hold_exactly_the_sites_markers(first_site):
    site, _ = first_site
    expected = search_files(site.files)
    assert not select_markers(expected, "SECRET")
    assert (
        find_markers(create_site_zip(site)) == find_markers(create_scorm_package(site)) == expected
    )


def test_single_file_holds_only_its_own_code_and_data(first_site):
    site, files = first_site

    def get_markers(*names):
        return find_markers("".join(files[name] for name in names).encode())

    data = [
        "data/opened0.csv",
        "data/named.csv",
        "data/runs/a.csv",
        "data/set_7.csv",
        "tables/listed.txt",
    ]
    assert find_markers(create_single_file(site, "public")) == get_markers(
        "demos/_shared.py", *data
    ) | (menu := find_markers(site.files["check.html"]))
    assert find_markers(create_single_file(site, "solutions0")) == menu | select_markers(
        get_markers("solutions0.md"), "PUBLIC"
    )


def test_summary_lists_readable_and_withheld_files(first_site):
    readable, withheld = format_summary(first_site[0]).split("Withheld:")
    assert (
        "code: demos/_shared.py, demos/public.py, demos/unused.py, questions/public.py\n"
        in readable
    )
    assert "data/named.csv" in readable and "marks" not in readable
    for expected in ["data/marks.csv", "demos/of_draft.py", "_extra/unlinked.md", "hidden blocks"]:
        assert expected in withheld


def test_site_setting_withholds_solutions_that_a_page_asks_for(course):
    text = "---\nsolutions: true\n---\n" + "\n\n".join(SOLUTIONS[:5]).replace("@S", "SECRET1X")
    site = build_site(course({"site.toml": "solutions = false", "a.md": text}))
    assert search_files(site.files) == set()


def test_published_solution_stays_out_of_description_and_search(course):
    text = "::::{question}\n$$x$$\n:::{solution}\nSECRET1X\n:::\n::::\n\nThe first prose."
    site = build_site(course({"a.md": text}))
    assert [name for name, data in site.files.items() if b"SECRET" in data] == ["a.html"]
    assert site.files["a.html"].count(b"SECRET") == 1
    assert site.pages[1].description == "The first prose."


def test_unreadable_marker_stops_the_build(course):
    pages = {
        "a.md": ("---\ntitle: A\ndraft: maybe\n---\n", "3: draft must be true or false"),
        "b.md": ("---\ndraft:\n---\n", "2: draft must be true or false"),
        "c.md": ("---\ndraft: true\n\n# Not closed", "2: This belongs in front matter"),
        "d.md": ("<!-- Week 1 -->\n---\ndraft: true\n---\n", "3: This belongs in front matter"),
        "e.md": ("---\ntitle: A\n draft: true\n---\n", "3: Remove the indentation"),
        "f.md": ("---\nsolutions: later\n---\n", "2: solutions must be true or false"),
        "g.md": ("Text\n\nMore <!-- secret\n\nsecret", "3: This comment is not closed"),
        "h.md": ("%%\nsecret", "1: This comment is not closed"),
        "i.md": ("::: {.hidden}\n::: {.note}\nA\n:::\nsecret", "1: {div} is not closed"),
        "j1.md": ("---\npublish: later\n---\n", "2: publish must be true or false"),
        "j2.md": ("Text\n![](data:,){.hidden width=3}", "2: This hides nothing here"),
        "j3.md": ('<div class="content-hidden">secret</div>', "1: HTML cannot be withheld"),
        "j4.md": ('<div class="instructor">secret</div>', "1: HTML cannot be withheld"),
        "k.md": ("—--\ndraft: true\n—--", "2: This belongs in front matter"),
    }
    errors = get_errors(course({name: text for name, (text, _) in pages.items()}))
    for error, (name, (_, expected)) in zip(errors, pages.items(), strict=True):
        assert error.startswith(f"{name}:{expected}")


def test_private_block_still_defines_names_and_macros(course):
    text = "::: {.hidden}\n$$\\def\\R{q}$$\n```{setup}\nx = 41\n```\n:::\n\n$\\R$ {eval}`x + 1`"
    body = build_site(course({"a.md": text})).pages[1].body
    assert "<mi>q</mi>" in body and " 42</p>" in body


def test_numbered_series_is_summarized_and_a_partial_one_is_reported(course, caplog):
    demo = DEMO.format(header="NAME = 'marks.csv'", value="(DATA / f'{s.n:g}.csv').read_text()")
    files = {f"data/{index}.csv": "" for index in range(11)} | {"data/marks.csv": ""}
    summary = format_summary(build_site(course(files | {"demos/a.py": demo})))
    assert "  data: data/[0-9]*.csv (10 files), data/marks.csv\n" in summary
    assert 'add data = ["data/[0-9]*.csv"] to site.toml' in caplog.text
