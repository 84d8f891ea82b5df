"""Renders a page's body for the site."""

import json
import re
from collections.abc import Mapping, Sequence
from copy import replace
from typing import NamedTuple

from markupsafe import Markup, escape

from lecturepages.model import nodes as n
from lecturepages.model.course import INDEX, Settings
from lecturepages.model.demos import CodeDependencies
from lecturepages.model.pages import HeadingEntry, PageOutline, RenderedPage, ResolvedPage
from lecturepages.model.tree import create_placeholder
from lecturepages.rendering import demos, scenes
from lecturepages.rendering.cells import create_cell_config
from lecturepages.rendering.diagrams import get_diagram_script, render_diagram
from lecturepages.rendering.fingerprints import create_catalog_entries, create_fingerprint
from lecturepages.rendering.formula_markup import wrap_long_formula
from lecturepages.rendering.highlight import highlight_code
from lecturepages.rendering.html import HtmlRenderer
from lecturepages.rendering.labels import format_plain_label, render_label
from lecturepages.rendering.math import TypesetFormula
from lecturepages.rendering.popovers import find_popover_url, format_popover_key
from lecturepages.rendering.search import create_search_entries
from lecturepages.rendering.tasks import render_content, render_exercise, render_question
from lecturepages.rendering.templates import Templates
from lecturepages.rendering.text_math import typeset_text_formulas
from lecturepages.support.assets import Asset, create_asset, format_payload_script
from lecturepages.support.catalogue import use_language
from lecturepages.support.diagnostics import DiagnosticCollector, SourceLocation
from pycore.practice.markup import render_parts
from pycore.translation import translate

_OPENING_PUNCTUATION = "(“‘（"
_CLOSING_PUNCTUATION = ".,;:!?)”’。，、；：！？）"
_BETWEEN_KATEX_PARTS = re.compile(r'(?<=</span>)(?=<span class="katex-base">)')


class RenderContext(NamedTuple):
    settings: Settings
    templates: Templates
    formulas: Mapping[n.Formula, TypesetFormula]
    lectures: Sequence[RenderedPage] = ()
    """The pages that `{contents}` lists."""
    is_instructor: bool = False


def get_root(path: str) -> str:
    """The relative URL from the page at `path` to the root of the site."""
    return "../" * path.count("/")


def render_page(page: ResolvedPage, context: RenderContext) -> RenderedPage:
    with use_language(page.tree.language):
        return _render_page(page, context)


def _render_page(page: ResolvedPage, context: RenderContext) -> RenderedPage:
    tree, body = page.tree, Markup()
    renderer = PageRenderer(tree.path, context)
    renderer.diagnostics.extend(tree.diagnostics)
    with renderer.diagnostics.catch_errors():
        if tree.kind == "demo" and tree.nodes:
            demo, listing, *footnotes = tree.nodes
            demo_html, code = renderer.render([demo, *footnotes]), renderer.render([listing])
            body = renderer.render_template("demo-page.html", demo=demo_html, code=code)
        elif tree.kind == "index":
            body = renderer.render_index(tree.nodes)
        else:
            body = renderer.render(tree.nodes)
    location = SourceLocation(tree.file)
    title = tree.title_nodes or (n.Text(location, tree.title),)
    description = tree.description_nodes or (n.Text(location, tree.description),)
    return RenderedPage(
        resolved=page,
        path=tree.path,
        kind=tree.kind,
        title=format_plain_label(title, context.formulas),
        description=format_plain_label(description, context.formulas),
        title_html=render_label(title, context.formulas),
        description_html=render_label(description, context.formulas),
        section=tree.section,
        body=body,
        popover_urls=tuple(renderer.popover_urls),
        document=renderer.outline,
        assets=tuple(renderer.assets),
        dependencies=renderer.dependencies,
        search_entries=tuple(create_search_entries(tree, title, context.formulas)),
        catalog_entries=frozendict(create_catalog_entries(tree)),
        has_contents=renderer.has_contents,
        diagnostics=renderer.diagnostics.get_diagnostics(),
    )


class PageRenderer(HtmlRenderer):
    """Also collects the outline, the assets and the dependencies of what it renders."""

    def __init__(self, path: str, context: RenderContext) -> None:
        super().__init__(path)
        self._context, self._is_in_task = context, False
        self.outline, self.assets = PageOutline([], [], []), list[Asset]()
        self.dependencies, self.diagnostics = CodeDependencies(), DiagnosticCollector()
        self.has_contents, self.popover_urls = False, list[n.SiteUrl]()

    def render_template(self, name: str, /, **values: object) -> Markup:
        return self._context.templates.render(name, root=get_root(self.path), **values)

    def render_index(self, nodes: n.Nodes) -> Markup:
        """The title and first paragraph get the link to the last page read, and a demo after them
        goes beside them."""
        if not self._context.lectures:
            return self.render(nodes)
        index = 2 if len(nodes) > 1 and isinstance(nodes[1], n.Paragraph) else 1
        end = index + (index < len(nodes) and isinstance(nodes[index], n.DemoNode))
        opening = self.render_template(
            "opening.html",
            text=self.render(nodes[:index]),
            demo=self.render(nodes[index:end]),
            first_page=self._context.lectures[0],
        )
        return opening + self.render(nodes[end:])

    def render_attributes(self, tag: n.Tag) -> str:
        html = super().render_attributes(tag)
        if url := find_popover_url(tag):
            self.popover_urls.append(url)
            html += f' data-popover="{escape(format_popover_key(url))}"'
        return html

    def render_nodes(self, nodes: n.Nodes) -> str:
        html = list(map(self.render_node, nodes))
        for index, node in enumerate(nodes):
            if isinstance(node, n.Formula) and not node.is_display:
                _attach_punctuation(nodes, html, index)
        return "".join(html)

    def render_node(self, node: n.Node) -> str:
        match node:
            case n.Text() | n.Element() | n.Paragraph():
                pass
            case n.Formula():
                if (typeset := self._context.formulas[node]).error:
                    self.diagnostics.extend([typeset.create_diagnostic(node)])
                    text = translate("Formula not typeset: {tex}", tex=node.tex)
                    return self.render_node(create_placeholder(node.location, text))
                return typeset.html if node.is_display else wrap_long_formula(typeset.html)
            case n.Heading() if not self._is_in_task:
                text = escape(format_plain_label(node.children, self._context.formulas))
                label = render_label(node.children, self._context.formulas)
                self.outline.headings.append(HeadingEntry(node.level, node.id, text, label))
            case n.DemoNode():
                return str(self._render_demo(node))
            case n.Story():
                html = scenes.render_story(node, self.render, self.render_template)
                return str(self._typeset_text(html, node))
            case n.DemoReference():
                is_alone = self.path == f"demos/{node.key}.html"
                html = scenes.render_reference(node, self.render(node.children), is_alone)
                return str(self._typeset_text(html, node))
            case n.TaskNode():
                return str(self._render_task(node))
            case n.CellNode():
                return str(self._render_cell(node))
            case n.SourceListing():
                code = highlight_code(node.code, "python")
                return str(self.render_template("code.html", code=code, links=node.links))
            case n.Diagram():
                self.assets.append(script := get_diagram_script())
                return render_diagram(node, script)
            case n.Contents():
                return str(self._render_contents())
        return super().render_node(node)

    def _render_contents(self) -> Markup:
        self.has_contents, lectures = True, _select_contents(self._context.lectures, self.path)
        pictures = {p.path: demos.render_thumbnail(p.document.demos, p.path) for p in lectures}
        return self.render_template("contents.html", pages=lectures, pictures=pictures)

    def _render_cell(self, node: n.CellNode) -> Markup:
        config, assets = create_cell_config(node.runtime)
        self.assets += assets
        self.dependencies |= node.dependencies
        code, output = highlight_code(node.code, "python"), self.render(node.children)
        return self.render_template(
            "cell.html", cell=node, cell_config=config, code=code, output=output
        )

    def _render_demo(self, node: n.DemoNode) -> Markup:
        caption = self.render(node.children)
        if not (demo := node.result):  # It has failed, which is reported.
            return Markup()
        payload, frame_files = demos.create_payload(demo)
        self.assets += [payload, *frame_files]
        self.dependencies |= demo.dependencies
        demo = scenes.remove_unused_charts(demo, node.scenes)
        self.outline.demos.append(demo)
        html = self.render_template(
            "demo.html",
            demo=demo,
            id=node.id,
            key=node.key,
            is_subset=bool(node.show),
            scene_css=scenes.render_scene_css(node, demo),
            alone=self.path == f"demos/{node.name}.html",
            caption=caption,
            groups=demos.group_members(demo),
            pictures={
                name: demos.minify_svg(chart["svg"], f"{node.key}-{name}", bool(node.scenes))
                for name, chart in demo.charts.items()
            },
            readouts=demos.render_readouts(demo.frame["readouts"]),
            sentence=demos.render_sentence(demo.frame),
            payload=payload.name,
        )
        return self._typeset_text(html, node)

    def _typeset_text(self, html: str, node: n.Node) -> Markup:
        macros = self._context.settings.macros
        return typeset_text_formulas(html, node.location, macros, self.diagnostics)

    def _render_task(self, node: n.TaskNode) -> Markup:
        self.dependencies |= node.dependencies
        self._is_in_task = True
        try:
            if isinstance(node, n.QuestionNode):
                return self._typeset_text(self._render_question(node), node)
            assert isinstance(node, n.ExerciseNode)
            return self._render_exercise(node)
        finally:
            self._is_in_task = False

    def _render_question(self, node: n.QuestionNode) -> Markup:
        self.outline.tasks.append(question := render_question(node, self))
        content, prebuilt = node.variants[0] if node.variants else question.content, ""
        if node.variants and not node.shows_solution:  # The browser has no generator to run.
            script = format_payload_script(
                [render_parts(v, solutions=False) for v in node.variants]
            )
            self.assets.append(asset := create_asset("variants.js", script))
            prebuilt = asset.name
        if node.verdicts:
            self.assets.append(
                asset := create_asset("goal.js", format_payload_script(node.verdicts))
            )
            prebuilt = asset.name
        correct = (
            f"<p><strong>{c.label}</strong></p>{c.feedback}"
            for c in question.choices
            if c.is_correct
        )
        content = content._replace(solution="".join(correct) + content.solution)
        return self.render_template(
            "question.html",
            question=question,
            fingerprint=create_fingerprint(node, self.path),
            parts=render_parts(content, solutions=node.shows_solution),
            built=prebuilt,
            settings=replace(self._context.settings, solutions=node.shows_solution),
        )

    def _render_exercise(self, node: n.ExerciseNode) -> Markup:
        self.outline.tasks.append(exercise := render_exercise(node, self))
        return self.render_template(
            "exercise.html",
            exercise=exercise,
            fingerprint=create_fingerprint(node, self.path),
            cases=json.dumps(node.cases),
            starter=highlight_code(exercise.starter, "python"),
            parts=render_parts(render_content(node, self), solutions=node.shows_solution),
        )


def _select_contents(lectures: Sequence[RenderedPage], path: str) -> list[RenderedPage]:
    """A chapter lists the pages below it, and any other page the rest of the course."""
    ancestors, descendants = {path}, []
    for page in lectures:
        if path != INDEX and page.navigation.parent in ancestors:
            ancestors.add(page.path)
            descendants.append(replace(page, section=""))
    return descendants or [page for page in lectures if page.path != path]


def _attach_punctuation(nodes: n.Nodes, html: list[str], index: int) -> None:
    """A browser would break the line between the formula at `index` and its punctuation."""
    before = after = ""
    if index and isinstance(nodes[index - 1], n.Text | n.RawText):
        text = html[index - 1].rstrip(_OPENING_PUNCTUATION)
        html[index - 1], before = text, html[index - 1][len(text) :]
    if index + 1 < len(nodes) and isinstance(nodes[index + 1], n.Text | n.RawText):
        text = html[index + 1].lstrip(_CLOSING_PUNCTUATION)
        html[index + 1], after = text, html[index + 1].removesuffix(text)
    if before or after:
        formula = _BETWEEN_KATEX_PARTS.sub('<span class="math-break"><wbr></span>', html[index])
        html[index] = f'<span class="math-nowrap">{before}{formula}{after}</span>'
