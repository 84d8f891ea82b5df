"""The command-line options that apply to a build, a preview and every export."""

from typing import NamedTuple


class BuildOptions(NamedTuple):
    is_strict: bool = False
    """Whether warnings are errors."""
    date: str = ""
    """The date to build as of, as typed, since it needs the course's time zone. "" is now."""
    is_instructor: bool = False
    """Whether to include drafts, unreleased pages, solutions and `{instructor}` blocks."""


DEFAULT_OPTIONS = BuildOptions()
