"""Gives a question the equations that it refers to, since Moodle lacks their page."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from lecturepages.model import nodes as n
from lecturepages.model.pages import ResolvedPage
from lecturepages.model.tree import find_nodes, walk

type Equations = Mapping[tuple[str, str], n.Formula]
"""By page path and label."""


def index_equations(pages: Iterable[ResolvedPage]) -> Equations:
    return {
        (page.tree.path, label): formula
        for page in pages
        for formula in find_nodes(page.tree.nodes, n.Formula)
        for label in formula.labels
    }


def attach_equations(question: n.QuestionNode, path: str, equations: Equations) -> n.QuestionNode:
    """Each part gets those that neither it nor the prompt shows. `path` is the question's page."""

    def extend_part(part: n.Nodes, referrers: n.Nodes, prompt: n.Nodes) -> n.Nodes:
        present = set(walk([*part, *prompt]))
        referenced = (equations.get(key) for key in _find_references(referrers, path))
        return *part, *(f for f in dict.fromkeys(referenced) if f and f not in present)

    labels = (*(*choice.label for choice in question.choices),)
    prompt = extend_part(question.prompt, (*question.title, *question.prompt, *labels), ())

    def extend(part: n.Nodes) -> n.Nodes:
        return extend_part(part, part, prompt)

    return replace(
        question,
        prompt=prompt,
        choices=tuple(replace(c, feedback=extend(c.feedback)) for c in question.choices),
        feedback=tuple(replace(item, children=extend(item.children)) for item in question.feedback),
        hints=tuple(replace(hint, children=extend(hint.children)) for hint in question.hints),
        solution=extend(question.solution),
    )


def _find_references(nodes: n.Nodes, path: str) -> Iterator[tuple[str, str]]:
    for node in walk(nodes):
        if isinstance(node, n.SiteUrl):
            yield node.path, node.fragment
        elif isinstance(node, n.Formula):
            yield from ((path, label) for label in node.references)
