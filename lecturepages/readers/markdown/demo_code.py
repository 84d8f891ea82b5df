"""Tells a `{demo}` that holds Python from one that holds a caption."""

import re

_DEMO_STATEMENT = re.compile(r"^(from pycore\.demo import |@(\w+\.)*interact\b)", re.M)
_FENCE = re.compile(r"^ *(```|~~~|:::)", re.M)


def is_demo_code(body: str) -> bool:
    """A caption may show such code too, but only in a code block."""
    statement = _DEMO_STATEMENT.search(body)
    return statement is not None and not _FENCE.search(body, 0, statement.start())
