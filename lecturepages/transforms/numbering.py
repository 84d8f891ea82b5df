"""Assigns a page's ids and numbers, and collects what links can refer to."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count, pairwise

from lecturepages.model import nodes as n
from lecturepages.model.pages import GlossaryEntry, Label, NumberedPage, PageTargets, PageTree
from lecturepages.model.tree import (
    create_element,
    extract_raw_text,
    extract_text,
    get_attribute_text,
    transform,
    transform_children,
    walk,
)
from lecturepages.support.diagnostics import (
    DiagnosticCollector,
    SourceLocation,
    format_suggestion,
)
from lecturepages.support.macros import EQUATION_REFERENCE, split_definitions, strip_comments
from lecturepages.transforms.answer_labels import label_answer_fields
from lecturepages.transforms.citations import add_bibliography, find_references
from lecturepages.transforms.equations import EquationCounter
from lecturepages.transforms.footnotes import number_footnotes
from lecturepages.transforms.metadata import add_metadata
from pycore.translation import translate

_TEMPLATE_IDS = ("top", "page", "site")
_DEMO_PAGE_IDS = ("python", "code")


def number_page(page: PageTree) -> NumberedPage:
    numbering = _Numbering(page)
    nodes = transform(number_footnotes(add_bibliography(page.nodes)), numbering.visit)
    page = replace(page, nodes=nodes, diagnostics=numbering.diagnostics.get_diagnostics())
    page = add_metadata(page, numbering.definitions)
    anchors = {*numbering.anchors, *numbering.labels, *(_DEMO_PAGE_IDS * (page.kind == "demo"))}
    labels, terms = frozendict(numbering.labels), frozendict(numbering.terms)
    references = find_references(nodes)
    anchors |= {reference.anchor for reference in references}
    return NumberedPage(
        page, PageTargets(page.title, frozenset(anchors), labels, terms, references)
    )


class _Numbering:
    def __init__(self, page: PageTree) -> None:
        self.diagnostics = DiagnosticCollector(page.diagnostics)
        self.anchors: set[str] = set()
        self.labels: dict[str, Label] = {}
        self.terms: dict[str, GlossaryEntry] = {}
        explicit_ids = (node.id for node in walk(page.nodes) if isinstance(node, n.Heading))
        self._reserved_ids = {*_TEMPLATE_IDS, *explicit_ids}
        self._untitled_labels: list[str] = []
        self._counts: Counter[str] = Counter()
        self._id_counts: Counter[str] = Counter()
        self._equations, self.definitions = EquationCounter(), ""

    def visit(self, node: n.Node) -> Iterable[n.Node] | None:
        match node:
            case n.Text():
                return None
            case n.Math():
                return list(self._number_formula(node))
            case n.Heading():
                return [self._number_heading(node)]
            case n.Title():
                title = transform(node.children, self.visit)
                self._assign_title(extract_text(title))
                return title
            case n.Anchor():
                identifier = self._add_label(Label(node.name, node.text), node.location)
                self._untitled_labels += [] if node.text else [identifier]
                return [create_element(node.location, "a", id=identifier)]
            case n.Counter():
                return list(self._number_counter(node))
            case n.Term():
                term = replace(node, id=self._create_id(f"term {node.source}"))
                return [transform_children(term, self.visit)]
            case n.DemoNode():
                demo = replace(node, id=self._create_id(f"demo {node.name}"))
                return [transform_children(demo, self.visit)]
            case n.TaskNode():
                task = transform_children(replace(node, id=self._create_id(node.id)), self.visit)
                return [replace(task, prompt=label_answer_fields(task.prompt))]
            case n.Element(name="dl"):
                definition_list = transform_children(node, self.visit)
                self._add_terms(definition_list.children)
                return [definition_list]
            case n.Tag() if node.attributes:
                self.anchors |= {get_attribute_text(node, key) for key in ("id", "name")} - {""}
        return None

    def _create_id(self, text: str) -> str:
        """An id that is unique in the page, derived from `text` as GitHub derives it."""
        stem = re.sub(r"[^\w\- ]", "", text.strip().lower()).replace(" ", "-") or "part"
        candidates = (f"{stem}-{i}" if i else stem for i in count(self._id_counts[stem]))
        identifier = next(name for name in candidates if name not in self._reserved_ids)
        self._id_counts[stem] += 1
        self._reserved_ids.add(identifier)
        self.anchors.add(identifier)
        return identifier

    def _add_label(self, label: Label, location: SourceLocation) -> str:
        """Returns its id. As in Sphinx, an equation may have the same name as another block."""
        if self._find_label(label.name, label.is_equation):
            message = f"The label {label.name!r} is on this page already. Rename one."
            self.diagnostics.add_warning(message, location)
        candidates = (f"{label.name}--{index}" if index else label.name for index in count())
        identifier = next(name for name in candidates if name not in self.labels)
        self.labels[identifier] = label
        return identifier

    def _find_label(self, name: str, is_equation: bool) -> str:
        matches = (
            k for k, v in self.labels.items() if (v.name, v.is_equation) == (name, is_equation)
        )
        return next(matches, "") if name in self.labels else ""

    def _number_counter(self, counter: n.Counter) -> Iterator[n.Node]:
        self._counts[counter.kind] += 1
        number, location = str(self._counts[counter.kind]), counter.location
        text = f"{translate(counter.kind)} {number}"
        if counter.label:
            label = Label(counter.label, text, number, counter.caption)
            yield create_element(location, "a", id=self._add_label(label, location))
        if counter.is_in_title:
            yield n.Text(location, text)
        else:
            yield create_element(location, "b", n.Text(location, f"{text}."))
            yield n.Text(location, " ")

    def _assign_title(self, title: str) -> None:
        self.labels |= {key: self.labels[key]._replace(text=title) for key in self._untitled_labels}
        self._untitled_labels.clear()

    def _number_heading(self, heading: n.Heading) -> n.Heading:
        heading = transform_children(heading, self.visit)
        title = extract_text(heading.children)
        if heading.id and heading.id not in self._untitled_labels:
            heading = replace(
                heading, id=self._add_label(Label(heading.id, title), heading.location)
            )
        self._assign_title(title)
        return replace(heading, id=heading.id or self._create_id(title))

    def _add_terms(self, entries: n.Nodes) -> None:
        for term, definition in pairwise(entries):
            if isinstance(term, n.Term):
                entry = GlossaryEntry(term.id, extract_text([definition]))
                self.terms |= {name.strip().casefold(): entry for name in term.source.split(",")}

    def _number_formula(self, math: n.Math) -> Iterator[n.Node]:
        source = extract_raw_text(math)
        definitions, tex = split_definitions(strip_comments(source))
        self.definitions += definitions
        if math.is_hidden:
            return

        def locate(text: str, offset: int) -> SourceLocation:
            return math.location.shift(text.count("\n", 0, offset))

        if percent := re.search(r"\d%", source):
            message = r"In TeX, % starts a comment. For a percent sign, write \%."
            self.diagnostics.add_warning(message, locate(source, percent.start()))
        identifiers: list[str] = []
        if math.is_display:
            label_lines = {
                m[1]: locate(tex, m.start()) for m in re.finditer(r"\\label\{(.*?)\}", tex)
            }
            tex, numbers = self._equations.add_tags(tex)
            for name, number in numbers.items():
                label = Label(name, f"({number})", number, is_equation=True)
                identifiers.append(self._add_label(label, label_lines.get(name, math.location)))
                yield create_element(math.location, "a", id=identifiers[-1])

        def find_id(match: re.Match[str]) -> str:
            return self._find_label(match["label"], is_equation=True) or match["label"]

        def format_reference(match: re.Match[str]) -> str:
            if (label := find_id(match)) not in self.labels:
                hint = format_suggestion(label, self.labels)
                message = f"No equation above has the label {label!r}.{hint}"
                self.diagnostics.add_warning(message, locate(match.string, match.start()))
            text = self.labels[label].text if label in self.labels else "?"
            return f"\\text{{{text if match['parentheses'] else text.strip('()')}}}"

        references = tuple(map(find_id, EQUATION_REFERENCE.finditer(tex)))
        tex = EQUATION_REFERENCE.sub(format_reference, tex)
        if tex.strip():
            location = locate(tex, len(tex) - len(tex.lstrip()))
            tex = tex.strip() + " " * tex.rstrip().endswith("\\")
            yield n.Formula(
                location, tex, math.is_display, self.definitions, (*identifiers,), references
            )
