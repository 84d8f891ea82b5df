"""A question or exercise with room to answer it, or with its solution."""

from collections.abc import Iterator
from string import ascii_lowercase

from markupsafe import escape

from lecturepages.model import nodes as n
from lecturepages.rendering.html import HtmlRenderer
from lecturepages.rendering.tasks import render_content
from pycore.practice.markup import render_parts
from pycore.translation import mark_message, translate

_DEFAULT_TITLES = {
    "goal": mark_message("Try it"),
    "generated": mark_message("Practise"),
    "exercise": mark_message("Exercise"),
}
_ANSWER_LINE_COUNTS = {"one": 0, "several": 0, "open": 4, "exercise": 6}
_DEFAULT_LINE_COUNT = 2


def render_task(
    node: n.TaskNode, renderer: HtmlRenderer, starter_html: str, page_url: str, has_solution: bool
) -> str:
    """A generated question is printed with the first of its variants, as the page starts."""
    question = node if isinstance(node, n.QuestionNode) else None
    kind, content = question.kind if question else "exercise", render_content(node, renderer)
    if question and question.variants:
        content = question.variants[0]._replace(prompt=content.prompt + question.variants[0].prompt)
    title = renderer.render_nodes(node.title) or translate(_DEFAULT_TITLES.get(kind, "Question"))
    parts = [render_parts(content, solutions=False)["prompt"], starter_html]
    parts += _iter_inputs(question, renderer, has_solution) if question else ()
    if not has_solution and (line_count := _ANSWER_LINE_COUNTS.get(kind, _DEFAULT_LINE_COUNT)):
        parts.append(f'<print-lines count="{line_count}"></print-lines>')
    parts += (f'<print-hint title="{translate("Hint")}">{h}</print-hint>' for h in content.hints)
    if has_solution:
        answers = "".join(_iter_choice_feedback(question, renderer)) if question else ""
        solved = content._replace(hints=(), solution=answers + content.solution)
        parts.append(render_parts(solved)["help"])
    url = f"{page_url}#{node.id}" if page_url and kind in ("goal", "exercise") else ""
    return (
        f'<print-task id="{escape(node.id)}" href="{escape(url)}">'
        f"<header>{title}</header><div>{''.join(parts)}</div></print-task>"
    )


def _iter_inputs(
    question: n.QuestionNode, renderer: HtmlRenderer, has_solution: bool
) -> Iterator[str]:
    if question.kind == "several":
        yield f"<p><small>{translate('Choose all that apply.')}</small></p>"
    for index, choice in enumerate(question.choices):
        input_type = "radio" if question.kind == "one" else "checkbox"
        state = " checked" * (has_solution and choice.is_correct)
        yield (
            f'<print-choice type="{input_type}" label="{_format_letter(index)}"{state}>'
            f"{renderer.render_nodes(choice.label)}</print-choice>"
        )
    if question.expression:
        yield f'<label class="field">{translate("Your formula")} <input size="40"></label>'
    if poll := question.options.get("poll"):
        yield f'<p><a href="{escape(poll.text)}">{translate("Vote in the poll")}</a></p>'


def _iter_choice_feedback(question: n.QuestionNode, renderer: HtmlRenderer) -> Iterator[str]:
    for index, choice in enumerate(question.choices):
        if choice.is_correct or choice.feedback:
            label = f"{_format_letter(index)} {'✓' if choice.is_correct else '✗'}"
            yield (
                f'<print-choice label="{label}">'
                f"{renderer.render_nodes(choice.feedback or choice.label)}</print-choice>"
            )


def _format_letter(index: int) -> str:
    return f"({ascii_lowercase[index] if index < len(ascii_lowercase) else index + 1})"
