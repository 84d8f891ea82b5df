"""Renders the parts of a question that depend on its numbers, for the build and the browser.

The page's script marks answers against the `data-` attributes in this HTML.
"""

import math
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from html import escape
from typing import TYPE_CHECKING, NamedTuple

from pycore._math_text import format_plain_text, render_math_html
from pycore.practice.answers import Expected
from pycore.practice.percentages import add_percentage_scale
from pycore.show import decimal
from pycore.translation import translate

if TYPE_CHECKING:
    from pycore._messages import QuestionParts

_EXACT_PLACES = 15


class Blank(NamedTuple):
    """An input field for a number.

    Parameters
    ----------
    label : str
        The field's label, as plain text.
    expected : list of Expected
        The values to match, with their feedback as HTML.
    in_prompt : bool, default=False
        Whether the prompt contains the field. If not, the field and its label follow the prompt.

    Examples
    --------
    >>> Blank("Recall", [Expected(0.8, 2, 0, True, "")]).in_prompt
    False
    """

    label: str
    expected: list[Expected]
    in_prompt: bool = False


class Content(NamedTuple):
    """The content of one variant of a question.

    Parameters
    ----------
    prompt : str
        HTML.
    blanks : sequence of Blank, default=()
        The input fields.
    hints : sequence of str, default=()
        HTML.
    solution : str, default=""
        HTML.

    Examples
    --------
    >>> Content("<p>Explain.</p>").blanks
    ()
    """

    prompt: str
    blanks: Sequence[Blank] = ()
    hints: Sequence[str] = ()
    solution: str = ""

    def with_percentage_scale(self) -> Content:
        """Accept the only blank with or without %, if the prompt asks for a percentage.

        Returns
        -------
        Content

        Examples
        --------
        >>> content = Content("What percentage?", [Blank("", [Expected(0.25, 2, 0, True, "")])])
        >>> [item.value for item in content.with_percentage_scale().blanks[0].expected]
        [0.25, 25.0]
        """
        if len(self.blanks) != 1:
            return self
        [blank] = self.blanks
        expected = add_percentage_scale(self.prompt, blank.expected)
        return self._replace(blanks=[blank._replace(expected=expected)])


def render_field(index: int, label: str) -> str:
    """Render the input element of a blank.

    Parameters
    ----------
    index : int
        The blank's index in `Content.blanks`.
    label : str
        Its accessible name.

    Returns
    -------
    str

    Examples
    --------
    >>> 'name="0"' in render_field(0, "Recall")
    True
    """
    name = format_plain_text(label)
    source = f' data-label="{escape(label)}"' * (name != label)  # It identifies saved answers.
    return (
        f'<span class="blank"><input type="text" name="{index}"'
        f' aria-label="{_render_label(name, escape)}"{source}'
        ' autocapitalize="off" spellcheck="false"></span>'
    )


def render_parts(content: Content, *, solutions: bool = True) -> QuestionParts:
    """Render the HTML of each `data-part` of the question template.

    Parameters
    ----------
    content : Content
        The question.
    solutions : bool, default=True
        Whether to include the answer and the solution.

    Returns
    -------
    QuestionParts

    Examples
    --------
    >>> render_parts(Content("<p>Explain.</p>"))
    {'prompt': '<p>Explain.</p>', 'expected': '', 'help': ''}
    """
    blanks = list(enumerate(content.with_percentage_scale().blanks))
    fields = [
        f'<label class="field">{_render_label(blank.label)} '
        f"{render_field(index, blank.label)}</label>"
        for index, blank in blanks
        if not blank.in_prompt
    ]
    hints = [
        f'<details class="hint"><summary>'
        f"{translate('Another hint') if index else translate('Hint')}</summary>{hint}</details>"
        for index, hint in enumerate(content.hints)
    ]
    answer = _render_answers(content.blanks) + content.solution
    if solutions and answer:
        summary = translate("Answer")
        hints.append(f'<details class="solution"><summary>{summary}</summary>{answer}</details>')
    return {
        "prompt": content.prompt + "".join(fields),
        "expected": "".join(
            _render_expected(index, item) for index, blank in blanks for item in blank.expected
        ),
        "help": "".join(hints),
    }


def _render_label(label: str, render: Callable[[str], str] = render_math_html) -> str:
    """The default labels stay English until here, as saved answers are matched by label."""
    if label == "Your answer":
        return translate("Your answer")
    if box := re.fullmatch(r"Box (\d+)", label):
        return translate("Box {number}", number=box[1])
    return render(label)


def _render_expected(index: int, expected: Expected) -> str:
    value = "undefined" if expected.value is None else repr(expected.value)
    places = "" if expected.places is None else f' data-places="{expected.places}"'
    return (
        f'<div data-for="{index}" data-value="{value}" data-tolerance="{expected.tolerance}"'
        f"{places}{' data-right' * expected.is_correct}>{expected.feedback}</div>"
    )


def _render_answers(blanks: Sequence[Blank]) -> str:
    if len(blanks) == 1:
        answer = blanks[0].expected[0]
        return f"<p><strong>{_format_value(answer)}</strong></p>{answer.feedback}"
    items = [
        f"<li>{_render_label(blank.label)}: "
        f"<strong>{_format_value(blank.expected[0])}</strong></li>"
        for blank in blanks
    ]
    return f"<ul>{''.join(items)}</ul>" if items else ""


def _format_value(expected: Expected) -> str:
    if expected.value is None:
        return translate("undefined")
    number = Decimal(repr(expected.value))
    exact_places = _EXACT_PLACES - min(0, number.adjusted())
    # Use enough places that the displayed number would be marked correct.
    places = math.ceil(-math.log10(2 * expected.margin)) + 1 if expected.margin else exact_places
    if number.is_finite() and (number.adjusted() < -6 or (number.adjusted() >= 6 and places < 0)):
        mantissa, exponent = f"{number:.{max(3, number.adjusted() + places)}e}".split("e")
        return f"{mantissa.rstrip('0').rstrip('.')}e{int(exponent)}"
    return decimal(expected.value, max(3, places)).rstrip("0").rstrip(".")
