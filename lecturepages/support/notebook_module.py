"""The module of a demo that the build makes from the cells of a notebook."""

from lecturepages.support.virtual_files import VirtualFile


class NotebookModule(VirtualFile):
    is_private = False
    """Whether it has code from a removed cell, which no listing may show."""
    missing_packages: list[str]
    """Why it cannot run in the browser. Its imports start at the notebook's directory."""
