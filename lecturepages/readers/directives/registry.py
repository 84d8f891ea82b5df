"""Every directive and role, by name."""

from functools import partial

from lecturepages.readers.converter import DirectiveSpec, Role
from lecturepages.readers.directives import (
    blocks,
    citations,
    code,
    conditions,
    demo,
    divs,
    exercise,
    figures,
    layout,
    media,
    question,
    quiz,
    release,
    roles,
    steps,
    substitutions,
    tables,
)
from lecturepages.readers.directives.cell import CELL_OPTIONS, read_cell
from lecturepages.readers.directives.code_cell import read_code_cell
from lecturepages.readers.directives.glue import read_glue, read_glue_role
from lecturepages.readers.directives.includes import SELECTION_OPTIONS
from lecturepages.readers.directives.restructured_text import read_restructured_text
from lecturepages.readers.directives.toctree import read_toctree
from lecturepages.theme import TONES

_LABEL = ("name", "label")
# Every page has one layout, so MyST's options for it are accepted and have no effect.
_LAYOUT = ("align", "class", "scale", "figclass", "figwidth", "widths", "nowrap", "loading")
_CODE_LAYOUT = (
    "linenos",
    "lineno-start",
    "emphasize-lines",
    "tags",
    "class",
    "number-lines",
    "dedent",
    "force",
    "lineno-match",
)
_LISTING = ("caption", "filename", *_LABEL, *_CODE_LAYOUT)
_IMAGE = ("alt", "width", "height", "target", *_LABEL, *_LAYOUT)

_ADMONITION = DirectiveSpec(blocks.read_admonition, blocks.ADMONITION_OPTIONS)
_CHUNK = DirectiveSpec(read_code_cell, options=None, has_raw_body=True)
_CODE = DirectiveSpec(code.read_code, _LISTING, has_raw_body=True)
_INCLUDE = (*SELECTION_OPTIONS, *_LISTING, "language", "literal", "code", "tab-width")
_TABLE = ("width", "header-rows", "stub-columns", *_LABEL, *_LAYOUT)
# sphinx-design has dozens of options for spacing and colour, none of which hides anything.
_CARD = DirectiveSpec(layout.read_card, options=None)
_TAB = DirectiveSpec(layout.read_tab, options=None)
_IGNORED = DirectiveSpec(blocks.ignore_directive, options=None, has_raw_body=True)

DIRECTIVES: frozendict[str, DirectiveSpec] = frozendict(
    {
        **dict.fromkeys([*blocks.ADMONITIONS, *blocks.STATEMENTS], _ADMONITION),
        **dict.fromkeys(["code-cell", "r", "python", "julia", "bash", "sql"], _CHUNK),
        **dict.fromkeys(["code", "sourcecode"], _CODE),
        **dict.fromkeys(
            ["contents", "tableofcontents"],
            DirectiveSpec(blocks.read_contents, ("depth", "local", "backlinks", "class")),
        ),
        **dict.fromkeys(["dropdown", "toggle"], DirectiveSpec(blocks.read_dropdown, options=None)),
        **dict.fromkeys(
            ["epigraph", "pull-quote", "highlights", "blockquote"],
            DirectiveSpec(blocks.read_quotation),
        ),
        **dict.fromkeys(
            ["rubric", "centered"], DirectiveSpec(blocks.read_rubric, ("class", *_LABEL))
        ),
        **dict.fromkeys(
            ["bibliography", "footbibliography"],
            DirectiveSpec(citations.read_bibliography, options=None),
        ),
        **dict.fromkeys(["div", "container"], DirectiveSpec(divs.read_div, ("class", *_LABEL))),
        **dict.fromkeys(
            ["columns", "column", "panel-tabset", "card-header", "card-footer", "accordion"],
            DirectiveSpec(divs.read_class_div, options=None),
        ),
        **dict.fromkeys(
            ["tab-set", "tab-set-code", "tabs"], DirectiveSpec(layout.read_tab_set, options=None)
        ),
        **dict.fromkeys(["tab-item", "tab", "tabbed", "group-tab"], _TAB),
        **dict.fromkeys(["grid", "card-carousel"], DirectiveSpec(layout.read_grid, options=None)),
        **dict.fromkeys(["card", "grid-item", "grid-item-card"], _CARD),
        **dict.fromkeys(
            ["button-link", "button-ref"], DirectiveSpec(layout.read_button, options=None)
        ),
        **dict.fromkeys(
            ["video", "audio", "iframe", "youtube", "bilibili", "vimeo"],
            DirectiveSpec(media.read_media, options=None),
        ),
        # Search replaces the index, and the others concern only Sphinx's own output.
        **dict.fromkeys(
            ["index", "meta", "highlight", "tabularcolumns", "nb-exec-table", "todo"], _IGNORED
        ),
        "code-tab": _TAB._replace(has_raw_body=True),
        "csv-table": DirectiveSpec(
            tables.read_csv_table,
            (*_TABLE, "header", "file", "delim"),
            has_raw_body=True,
            is_numbered=True,
        ),
        "figure-md": DirectiveSpec(figures.read_figure, _IMAGE),
        "include": DirectiveSpec(
            code.read_include,
            (*_INCLUDE, "relative-images", "relative-docs", "heading-offset"),
            has_raw_body=True,
            has_strict_options=True,
        ),
        "list-table": DirectiveSpec(tables.read_list_table, _TABLE, is_numbered=True),
        "literalinclude": DirectiveSpec(
            code.read_literal_include,
            _INCLUDE,
            has_raw_body=True,
            is_numbered=True,
            has_strict_options=True,
        ),
        **dict.fromkeys(
            ["mermaid", "dot", "graphviz", "ojs"],
            DirectiveSpec(code.read_diagram, options=None, has_raw_body=True),
        ),
        "eval-rst": DirectiveSpec(read_restructured_text, has_raw_body=True),
        "only": DirectiveSpec(conditions.read_only),
        "quiz": DirectiveSpec(quiz.read_quiz),
        "raw": DirectiveSpec(conditions.read_raw, ("class",), has_raw_body=True),
        "cases": DirectiveSpec(exercise.reject_cases, has_raw_body=True),
        "cell": DirectiveSpec(read_cell, CELL_OPTIONS, has_raw_body=True),
        "code-block": _CODE._replace(is_numbered=True),
        "demo": DirectiveSpec(demo.read_demo, options=None),
        "exercise": DirectiveSpec(exercise.read_exercise, options=None),
        "figure": DirectiveSpec(figures.read_figure, _IMAGE, is_numbered=True),
        **dict.fromkeys(
            ["glue", "glue:", "glue:any", "glue:figure", "glue:math", "glue:md"],
            DirectiveSpec(read_glue, options=None),
        ),
        "glossary": DirectiveSpec(blocks.read_glossary),
        "hint": DirectiveSpec(blocks.read_hint, blocks.ADMONITION_OPTIONS),
        "image": DirectiveSpec(figures.read_image, _IMAGE),
        "instructor": DirectiveSpec(release.read_instructor, ("class",)),
        "math": DirectiveSpec(
            figures.read_math, (*_LABEL, *_LAYOUT), has_raw_body=True, is_numbered=True
        ),
        "notes": DirectiveSpec(blocks.read_notes),
        "question": DirectiveSpec(
            question.read_question, question.QUESTION_OPTIONS, has_strict_options=True
        ),
        "setup": DirectiveSpec(blocks.read_setup, has_raw_body=True),
        "solution": DirectiveSpec(
            blocks.read_solution, ("class", "label", "hidden"), has_strict_options=True
        ),
        "step": DirectiveSpec(steps.reject_step, options=None),
        "toctree": DirectiveSpec(read_toctree, options=None, has_raw_body=True),
        "table": DirectiveSpec(figures.read_table, ("width", *_LABEL, *_LAYOUT), is_numbered=True),
    }
)

ROLES: frozendict[str, Role] = frozendict(
    {
        **dict.fromkeys(["ref", "prf:ref"], partial(roles.read_link, "label")),
        **dict.fromkeys(
            ["cite", "cite*", "footcite", "footcite*"],
            partial(citations.read_citation, "parenthetical"),
        ),
        **dict.fromkeys(
            ["cite:t", "cite:ts", "cite:ct", "footcite:t"],
            partial(citations.read_citation, "textual"),
        ),
        **dict.fromkeys(
            ["py*", "func", "class", "meth", "mod", "attr", "obj"], roles.read_object_name
        ),
        **dict.fromkeys(["octicon", "fa*", "fas", "fab", "far", "material*"], roles.ignore_role),
        **{
            name: partial(roles.read_element, tag)
            for tag, names in roles.NAMES_BY_TAG.items()
            for name in names
        },
        "abbr": roles.read_abbreviation,
        "any": partial(roles.read_link, "link"),
        "bdg*": roles.read_badge,
        "cite:author": partial(citations.read_citation, "author"),
        "cite:pandoc": citations.read_pandoc_citation,
        "cite:year": partial(citations.read_citation, "year"),
        "doc": roles.read_document_link,
        "download": partial(roles.read_link, "download"),
        "emoji": substitutions.read_emoji,
        "eq": partial(roles.read_link, "equation"),
        "index": roles.read_index_entry,
        "keys": substitutions.read_keys,
        "shortcode": substitutions.read_shortcode,
        "sub-ref": substitutions.read_substitution,
        **{tone: partial(roles.read_tone, tone) for tone in TONES},
        "answer": roles.read_answer,
        "eval": roles.read_eval,
        "glue*": read_glue_role,
        "linked": steps.read_linked,
        "math": roles.read_math,
        "numref": roles.read_numbered_link,
        "readout": steps.read_readout,
        "set": steps.read_set,
        "term": roles.read_term,
    }
)
