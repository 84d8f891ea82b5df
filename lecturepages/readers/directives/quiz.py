"""The `<quiz>` of the MkDocs plugin, as a question."""

from dataclasses import replace

from lecturepages.model import nodes as n
from lecturepages.readers.converter import Converter
from lecturepages.readers.directives.question import read_question
from lecturepages.readers.markdown.directive import Directive
from lecturepages.support.diagnostics import BuildError, BuildWarning


def read_quiz(directive: Directive, converter: Converter) -> n.Nodes:
    """The text after its choices explains the answer."""
    lists = (index for index, block in enumerate(directive.body, 1) if block.type == "bullet_list")
    end = max(lists, default=0, key=lambda index: "[" in _get_first_text(directive, index - 1)[:1])
    try:
        [question] = read_question(directive._replace(body=directive.body[:end]), converter)
    except BuildError as error:
        message = f"This quiz is withheld. {error.diagnostics[0].message}"
        raise BuildWarning(message, directive.location) from None
    assert isinstance(question, n.QuestionNode)
    return (replace(question, solution=converter.convert(directive.body[end:])),)


def _get_first_text(directive: Directive, index: int) -> str:
    return next(
        (node.content for node in directive.body[index].walk() if node.type == "inline"), ""
    )
