"""Runs axe-core's WCAG 2.2 AA rules on a page."""

from functools import cache
from pathlib import Path

from lecturepages.support.toolchain import get_node_modules

WCAG_TAGS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
RUN_AXE = """async (tags) => {
    const { violations } = await axe.run({ runOnly: tags, resultTypes: ["violations"] });
    return violations.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html.slice(0, 120)} ${node.failureSummary}`));
}"""


@cache
def read_axe_source():
    return (get_node_modules(Path(__file__).parents[2]) / "axe-core/axe.min.js").read_text("utf-8")


def find_violations(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(read_axe_source())
    return page.evaluate(RUN_AXE, WCAG_TAGS)
