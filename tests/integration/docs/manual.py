"""Extracts examples and signatures from the manual."""

import re

from tests.support.courses import PROJECT

DOCS_DIRECTORY = PROJECT / "docs"


def read_page(page_name):
    return (DOCS_DIRECTORY / page_name).read_text(encoding="utf-8")


def extract_examples(page_name, language):
    """The contents of the page's top-level code fences in `language`."""
    fences = re.findall(r"^(`{3,})(\w*)[^\n]*\n(.*?)^\1$", read_page(page_name), re.S | re.M)
    return [content for _, fence_language, content in fences if fence_language == language]


def extract_signatures(page_name):
    """A signature is a code span that fills a paragraph or the first cell of a table row."""
    return re.findall(r"^(?:\| )?`([\w.]+)\(([^`]*)\)`(?: \||$)", read_page(page_name), re.M)
