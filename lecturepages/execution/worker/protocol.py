"""The JSON messages between the Executor and a worker, one on each line."""

from collections.abc import Mapping
from typing import NotRequired, TypedDict

type Location = tuple[str, int]
"""A path relative to the course's directory, and a line."""


class Request(TypedDict):
    function: str
    arguments: Mapping[str, object]
    locations: list[Location]
    timeout: float
    source: str
    """The course's directory, in the worker's file system."""
    cwd: str
    messages: dict[str, str]
    """The catalogue of the page's language."""
    files: NotRequired[dict[str, str]]
    """By relative path: the course's files in base64 for Pyodide, or virtual files for CPython."""


class Progress(TypedDict):
    """Sent around each call of the author's code, so that the host can enforce the timeout."""

    started: Location | None
    inputs: str


class Response(TypedDict):
    value: str
    """JSON text, which the host caches without parsing it."""
    errors: list[tuple[str, Location]]
    accesses: NotRequired[list[tuple[str, str, bool]]]
    """From CPython: each path, its glob pattern or "", and whether only the build needs it."""
    modules: NotRequired[list[str]]
    library_files: NotRequired[list[str]]
    imported_names: NotRequired[list[str]]
    must_restart: NotRequired[bool]


class Sample(TypedDict):
    """One result that both backends compute."""

    inputs: str
    location: Location
    output: object
    is_exact: NotRequired[bool]
