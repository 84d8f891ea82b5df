"""A directory of notebooks that has no table of contents."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence

from lecturepages.model.course import PageSource

_README = "readme.html"
_HEADING = re.compile(r"^#{1,2} +(.+)", re.M)


def arrange_notebooks(pages: Sequence[PageSource]) -> list[PageSource]:
    """The README comes first, and each directory is a section.

    Pages of a section that start with the same heading are labelled with their file names.
    """

    def get_key(page: PageSource) -> tuple[str, str]:
        heading = _HEADING.search(page.text)
        return posixpath.dirname(page.path), page.front_matter.title or (
            heading[1] if heading else ""
        )

    keys = {page.path: get_key(page) for page in pages}
    counts, directories = (
        Counter(keys.values()),
        dict.fromkeys(["", *(d for d, _ in keys.values())]),
    )
    has_sections = len({keys[page.path][0] for page in pages if page.notebook}) > 1
    ranks = {directory: rank for rank, directory in enumerate(directories)}

    def get_rank(page: PageSource) -> tuple[int, bool]:
        return ranks[keys[page.path][0]], posixpath.basename(page.path).lower() != _README

    return [
        page._replace(
            section=keys[page.path][0] if has_sections else "",
            navigation=page.navigation._replace(
                label=page.file.stem * (counts[keys[page.path]] > 1)
            ),
        )
        for page in sorted(pages, key=get_rank)
    ]
