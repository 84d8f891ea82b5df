"""Directives for boxes, folded text and other containers."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from lecturepages.model import nodes as n
from lecturepages.model.tree import create_element, extract_text
from lecturepages.readers.converter import Converter
from lecturepages.readers.markdown.directive import Directive
from lecturepages.support.diagnostics import BuildError, SourceLocation
from pycore.translation import mark_message, translate

ADMONITIONS = frozendict(
    note=mark_message("Note"),
    tip=mark_message("Tip"),
    important=mark_message("Important"),
    warning=mark_message("Warning"),
    caution=mark_message("Caution"),
    summary=mark_message("Summary"),
    admonition=mark_message("Note"),
    attention=mark_message("Attention"),
    danger=mark_message("Danger"),
    info=mark_message("Info"),
    seealso=mark_message("See also"),
    margin=mark_message("Note"),
    sidebar=mark_message("Sidebar"),
    aside=mark_message("Note"),
    topic=mark_message("Note"),
    error=mark_message("Error"),
    hint=mark_message("Hint"),
    versionadded=mark_message("Added in version"),
    versionchanged=mark_message("Changed in version"),
    deprecated=mark_message("Deprecated since version"),
)
STATEMENTS = frozendict(
    theorem=mark_message("Theorem"),
    lemma=mark_message("Lemma"),
    corollary=mark_message("Corollary"),
    proposition=mark_message("Proposition"),
    conjecture=mark_message("Conjecture"),
    axiom=mark_message("Axiom"),
    assumption=mark_message("Assumption"),
    criterion=mark_message("Criterion"),
    observation=mark_message("Observation"),
    property=mark_message("Property"),
    notation=mark_message("Notation"),
    proof=mark_message("Proof"),
    definition=mark_message("Definition"),
    example=mark_message("Example"),
    remark=mark_message("Remark"),
    algorithm=mark_message("Algorithm"),
    exercise=mark_message("Exercise"),
    solution=mark_message("Solution"),
)
"""Each one's default title, by name."""
STATEMENT_PREFIXES = frozendict(
    thm="theorem",
    lem="lemma",
    cor="corollary",
    prp="proposition",
    cnj="conjecture",
    exm="example",
    exr="exercise",
    sol="solution",
    rem="remark",
    alg="algorithm",
) | {"def": "definition"}
"""Quarto names the kind of a div by the prefix of its id."""
ADMONITION_OPTIONS = (
    "class",
    "name",
    "label",
    "nonumber",
    "enumerated",
    "open",
    "notitle",
    "icon",
    "subtitle",
    "align",
    "width",
)
_TITLES = ADMONITIONS | STATEMENTS
_VERSION_NOTES = ("versionadded", "versionchanged", "deprecated")
_MKDOCS_STYLES = {
    "abstract": "summary",
    "success": "tip",
    "question": "important",
    "failure": "danger",
    "bug": "danger",
}


def create_anchors(directive: Directive, text: str = "") -> n.Nodes:
    return (n.Anchor(directive.locate_label(), directive.label, text),) if directive.label else ()


def read_admonition(directive: Directive, converter: Converter) -> Iterator[n.Node]:
    name, location, values = directive.name, directive.location, directive.attributes.values
    if name == "exercise" and "hidden" in directive.options:
        yield converter.create_private_node(location, directive.body)
        return
    text = values.get("title") or values.get("name") or directive.argument
    title, body = (
        converter.convert_text(text, directive.line_index),
        converter.convert(directive.body),
    )
    is_div = directive.attributes.id or any(
        c.startswith("callout") for c in directive.attributes.classes
    )
    if (
        (is_div or converter.page.dialect == "quarto")
        and not title
        and body
        and isinstance(body[0], n.Heading)
    ):
        title, body = body[0].children, body[1:]
    is_numbered = _is_numbered(directive, converter.page.dialect)
    heading = n.Title(location, _create_title(directive, title, is_numbered))
    yield from () if is_numbered else create_anchors(directive)
    classes = directive.get_option("class").split()
    styles = [s for s in (name, *(_MKDOCS_STYLES.get(c, c) for c in classes)) if s in _TITLES]
    if "dropdown" in classes or "collapse" in values:
        is_open = "open" in directive.options or values.get("collapse") == "false"
        yield _create_dropdown(location, (heading,), body, is_open, styles)
        return
    headings = (
        []
        if "notitle" in directive.options
        else [create_element(location, "p", heading, class_="title")]
    )
    yield create_element(
        location, "div", *headings, *body, class_=" ".join(dict.fromkeys(["admonition", *styles]))
    )


def _is_numbered(directive: Directive, dialect: str) -> bool:
    """Outside Jupyter Book, a statement needs Quarto's id, or `prf:` and a label."""
    is_disabled = "nonumber" in directive.options or directive.get_option("enumerated") == "false"
    if directive.name not in STATEMENTS or directive.name == "proof" or is_disabled:
        return False
    has_label = directive.attributes.id or (directive.label and directive.has_prefix)
    return dialect == "myst" or bool(has_label)


def _create_title(directive: Directive, title: n.Nodes, is_numbered: bool) -> n.Nodes:
    name, location = directive.name, directive.location
    if name == "admonition" and (classes := directive.get_option("class").split()):
        name = classes[0] if classes[0] != "dropdown" else name  # MkDocs' title is its first class.
    kind: n.Node = n.Text(
        location, translate(_TITLES[name]) if name in _TITLES else name.capitalize()
    )
    if is_numbered:
        caption = extract_text(title)
        kind = n.Counter(
            directive.locate_label(), _TITLES[name], directive.label, caption, is_in_title=True
        )
    if title and directive.name in STATEMENTS:
        return kind, n.Text(location, " ("), *title, n.Text(location, ")")
    return (kind, n.Text(location, " "), *title) if name in _VERSION_NOTES else title or (kind,)


def read_dropdown(directive: Directive, converter: Converter) -> Iterator[n.Node]:
    title = converter.convert_text(directive.argument or translate("More"), directive.line_index)
    body, is_open = converter.convert(directive.body), directive.options.keys() & {"open", "show"}
    yield from create_anchors(directive, extract_text(title))
    yield _create_dropdown(directive.location, title, body, bool(is_open))


def _create_dropdown(
    location: SourceLocation,
    title: n.Nodes,
    body: n.Nodes,
    is_open: bool = False,
    styles: Iterable[str] = (),
) -> n.Element:
    summary = create_element(location, "summary", *title)
    classes = " ".join(
        ["dropdown", *(style for style in styles if style in ADMONITIONS and style != "admonition")]
    )
    return create_element(
        location, "details", summary, *body, class_=classes, open="" if is_open else None
    )


def read_hint(directive: Directive, converter: Converter) -> Iterator[n.Node]:
    """Below a task, a hint on its own has most likely been fenced out of it by mistake."""
    if converter.page.task_locations:
        raise _create_misplaced_error(directive)
    return read_admonition(directive, converter)


def read_solution(directive: Directive, converter: Converter) -> Iterator[n.Node]:
    """Jupyter Book's solutions stand apart, and name their exercise."""
    location = directive.location
    if not directive.argument and not directive.attributes.is_solution:
        raise _create_misplaced_error(directive)
    if "hidden" in directive.options:
        yield converter.create_private_node(location, directive.body)
        return
    body = converter.convert(directive.body)
    dropdown = _create_dropdown(location, (n.Text(location, title := translate("Solution")),), body)
    yield n.Solution(location, (*create_anchors(directive, title), dropdown))


def _create_misplaced_error(directive: Directive) -> BuildError:
    message = f"Put {{{directive.name}}} inside a question, whose fence needs more colons: ::::."
    return BuildError(message, directive.location)


def read_notes(directive: Directive, converter: Converter) -> Iterator[n.Node]:
    """Public text that slides omit."""
    if directive.argument:
        message = "{notes} has no title. For a box with one, use {note}."
        raise BuildError(message, directive.location)
    body = converter.convert(directive.body)
    yield create_element(directive.location, "div", *body, class_="notes")


def read_rubric(directive: Directive, converter: Converter) -> Iterator[n.Node]:
    """A heading that is not part of the page's outline."""
    title = converter.convert_text(directive.argument, directive.line_index)
    yield from create_anchors(directive, extract_text(title))
    yield create_element(
        directive.location, "p", create_element(directive.location, "strong", *title)
    )


def read_quotation(directive: Directive, converter: Converter) -> Iterator[n.Node]:
    yield create_element(directive.location, "blockquote", *converter.convert(directive.body))


def read_setup(directive: Directive, converter: Converter) -> Iterator[n.Node]:
    yield n.Setup(directive.raw_body.location, directive.raw_body.text)


def read_contents(directive: Directive, converter: Converter) -> Iterator[n.Node]:
    """Sphinx's `{contents}` lists the headings of its page, which every page does already."""
    if directive.name != "contents" or converter.page.dialect != "myst":
        yield n.Contents(directive.location)


def read_glossary(directive: Directive, converter: Converter) -> Iterator[n.Node]:
    """A definition list whose terms `{term}` can link to."""
    if not (lists := [block for block in directive.body if block.type == "dl"]):
        # Sphinx indents each meaning below its term.
        text = re.sub(r"(?m)^(\S.*\n)[ \t]+(?=\S)", r"\1:   ", directive.raw_body.text)
        converter = Converter(text, directive.raw_body.location, converter.page)
        directive = directive._replace(body=converter.document.blocks)
        lists = [block for block in directive.body if block.type == "dl"]
    if not lists:
        message = "Write each term on a line, then ': ' and its meaning."
        raise BuildError(message, directive.location)
    terms = [*(entry for entry in block.children if entry.type == "dt") for block in lists]
    sources = {
        converter.locate(term): re.sub(r"<!--\d+-->", "", term.children[0].content)
        for term in terms
    }

    def mark_term(entry: n.Node) -> n.Node:
        if isinstance(entry, n.Element) and entry.name == "dt":
            return n.Term(entry.location, entry.children, sources[entry.location])
        return entry

    for node in converter.convert(directive.body):
        if isinstance(node, n.Element) and node.name == "dl":
            node = replace(node, children=tuple(map(mark_term, node.children)))
        yield node


def ignore_directive(directive: Directive, converter: Converter) -> n.Nodes:
    return ()
