"""What Quarto and MyST show of a page's front matter, below its title."""

from lecturepages.model import nodes as n
from lecturepages.model.course import PageSource
from lecturepages.model.tree import create_element, find_nodes
from lecturepages.readers.converter import Converter
from lecturepages.readers.directives.includes import shift_headings
from lecturepages.support.diagnostics import SourceLocation


def add_title_block(nodes: n.Nodes, source: PageSource, converter: Converter) -> n.Nodes:
    """Quarto's title stands above the `#` headings, which therefore move down a level."""
    metadata, location = source.front_matter.metadata, SourceLocation(source.file)
    if source.dialect not in ("quarto", "myst") or not source.front_matter.title:
        return nodes
    if any(heading.level == 1 for heading in find_nodes(nodes, n.Heading)):
        if source.dialect == "myst":
            return nodes
        nodes = shift_headings(nodes, 1)
    authors = [*metadata.get_list("author"), *metadata.get_list("authors")]
    names = filter(None, (author.get_text() or author.get_text("name") for author in authors))
    texts = metadata.get_text("subtitle"), ", ".join(names), metadata.get_text("abstract")
    lines = (converter.convert_text(text, 0) for text in texts if text)
    return *(create_element(location, "p", *line, class_="title-block") for line in lines), *nodes
