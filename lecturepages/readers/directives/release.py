"""What only the instructor's build or the question bank holds."""

from lecturepages.model import nodes as n
from lecturepages.model.tree import create_element
from lecturepages.readers.converter import Converter
from lecturepages.readers.markdown.directive import Directive
from lecturepages.support.config import BOOLEANS
from lecturepages.support.diagnostics import BuildError
from lecturepages.support.schedule import parse_release


def read_instructor(directive: Directive, converter: Converter) -> n.Nodes:
    """The converter withholds it or puts it in a box, as it does for Pandoc's speaker notes."""
    location = directive.location
    title = converter.convert_text(directive.argument, directive.line_index)
    heading = n.Paragraph(location, (create_element(location, "strong", *title),))
    return *[heading] * bool(title), *converter.convert(directive.body)


def is_solution_due(directive: Directive, converter: Converter) -> bool:
    """By the task's own `:solutions:`."""
    if not (option := directive.options.get("solutions")):
        return True
    release = parse_release(option.text, ":solutions:", option.location)
    return converter.page.course.schedule.is_due(release)


def is_graded(directive: Directive) -> bool:
    if not (option := directive.options.get("graded")):
        return False
    if (flag := BOOLEANS.get(option.text.lower() or "true")) is None:
        message = f":graded: takes no value, or true or false, not {option.text!r}."
        raise BuildError(message, option.location)
    if flag and "goal" in directive.options:
        raise BuildError("Moodle cannot run a goal, so it cannot be :graded:.", option.location)
    return flag
