"""The tree of links in the course menu.

A page expands only its own branch, so its size does not grow with the whole course.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby

from markupsafe import Markup, escape

from lecturepages.model.pages import RenderedPage

MAX_EXPANDED_ENTRIES = 40
"""With more entries at the top level, each section but the current one collapses to one link."""


@dataclass
class MenuEntry:
    """A page, or a group of pages under a caption."""

    label: Markup
    page: RenderedPage
    """The target of its link. A group links to its first page."""
    is_group: bool = False
    children: list[MenuEntry] = field(default_factory=list)
    paths: set[str] = field(default_factory=set)
    """The pages on which this entry is expanded: its own, and those of its descendants."""


@lru_cache(maxsize=1)
def create_menu(pages: tuple[RenderedPage, ...]) -> list[MenuEntry]:
    """One group for each section of `pages`, which are in depth-first order."""
    sections, branches = [], dict[str, list[MenuEntry]]()
    for title, members in groupby(pages, lambda page: page.section):
        section_pages = list(members)
        sections.append(section := MenuEntry(escape(title), section_pages[0], is_group=True))
        for page in section_pages:
            branch = list(branches.get(page.navigation.parent, [section]))
            for caption in page.navigation.groups:
                branch.append(_get_or_add_group(branch[-1], escape(caption), page))
            branch[-1].children.append(entry := MenuEntry(_get_label(page), page))
            branches[page.path] = [*branch, entry]
            for ancestor in branches[page.path]:
                ancestor.paths.add(page.path)
    return [section for section in sections if section.children]


def collapses_sections(menu: list[MenuEntry]) -> bool:
    return sum(len(section.children) for section in menu) > MAX_EXPANDED_ENTRIES


def _get_or_add_group(parent: MenuEntry, label: Markup, page: RenderedPage) -> MenuEntry:
    if not (parent.children and (last := parent.children[-1]).is_group and last.label == label):
        parent.children.append(MenuEntry(label, page, is_group=True))
    return parent.children[-1]


def _get_label(page: RenderedPage) -> Markup:
    """Only the title's maths is typeset, so it replaces a short title that has maths."""
    label = page.navigation.label
    return escape(label) if label and label.count("$") < 2 else page.title_html
