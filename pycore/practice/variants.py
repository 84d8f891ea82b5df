"""Generated questions: a pure function from a seed to a variant."""

import json
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from pycore._math_text import render_math_html
from pycore.errors import DataError
from pycore.practice.answers import Answer, Number
from pycore.practice.markup import Blank, Content, render_field, render_parts

if TYPE_CHECKING:
    from pycore._messages import VariantRequest

Rows = Sequence[Sequence[object]]
Text = str | Sequence[str | Rows]
"""Plain text: a paragraph, or paragraphs and tables."""


class Variant(NamedTuple):
    """The result of a generated question's `question` function.

    Parameters
    ----------
    prompt : str, or sequence of paragraphs and tables
        Plain text. A table is a sequence of rows, and an `Answer` in it becomes an input field.
    answer : number, Answer, mapping or None, default=None
        The answer, or several by label. None if all the fields are in the prompt's tables.
    hints : sequence, default=()
        Each hint has the form of `prompt`.
    solution : str, or sequence of paragraphs and tables, default=""
        The worked solution.

    Examples
    --------
    >>> Variant("What is 2 + 3?", answer=5, hints=["Count on from 2."]).answer
    5
    """

    prompt: Text
    answer: Number | Answer | Mapping[str, Number | Answer] | None = None
    hints: Sequence[Text] = ()
    solution: Text = ""

    def build_content(self) -> Content:
        """Render the texts as HTML, and collect the input fields.

        Returns
        -------
        Content

        Examples
        --------
        >>> Variant("Is 2 < 3?", answer=1).build_content().prompt
        '<p>Is 2 &lt; 3?</p>'
        """
        blanks: list[Blank] = []
        prompt = _render_text(self.prompt, blanks)
        answers = self.answer if isinstance(self.answer, Mapping) else {"Your answer": self.answer}
        blanks += [_build_blank(label, item) for label, item in answers.items() if item is not None]
        if not blanks:
            raise DataError("A Variant needs an answer.")
        hints = [self.hints] if isinstance(self.hints, str) else self.hints
        return Content(
            prompt,
            blanks,
            [_render_text(hint, []) for hint in hints],
            _render_text(self.solution, []),
        )


def generate_variant(name: str, seed: int) -> Content:
    """Call `question` in the course's `questions/NAME.py` with a generator seeded by `seed`."""
    from random import Random  # Imported here, so that a page with only demos never loads it.

    variant = import_module(f"questions.{name}").question(Random(seed))
    if not isinstance(variant, Variant):
        raise TypeError("question(rng) must return a Variant.")
    return variant.build_content()


def generate_variant_to_json(request: str) -> str:
    """Render a variant for the worker: a `VariantRequest` in, `QuestionParts` out."""
    arguments: VariantRequest = json.loads(request)
    return json.dumps(render_parts(generate_variant(**arguments)))


def _build_blank(label: str, answer: Number | Answer, in_prompt: bool = False) -> Blank:
    expected = (answer if isinstance(answer, Answer) else Answer(answer)).list_expected()
    return Blank(
        label,
        [item._replace(feedback=_render_text(item.feedback, [])) for item in expected],
        in_prompt,
    )


def _render_text(text: Text, blanks: list[Blank]) -> str:
    """Render `text` as HTML, and append the input fields of its tables to `blanks`."""
    return "".join(
        f"<p>{render_math_html(block)}</p>"
        if isinstance(block, str)
        else _render_table(block, blanks)
        for block in ([text] if isinstance(text, str) else text)
        if block
    )


def _render_table(rows: Rows, blanks: list[Blank]) -> str:
    def render_cell(row: int, column: int) -> str:
        value = rows[row][column]
        if isinstance(value, Answer):
            label = f"{rows[row][0]}, {rows[0][column]}".strip(", ")
            blanks.append(_build_blank(label, value, in_prompt=True))
            return f"<td>{render_field(len(blanks) - 1, label)}</td>"
        tag = "td" if (row and column) or value == "" else "th"
        return f"<{tag}>{render_math_html(str(value))}</{tag}>"

    lines = ("".join(render_cell(r, c) for c in range(len(row))) for r, row in enumerate(rows))
    return f'<div class="scroll-container"><table><tr>{"</tr><tr>".join(lines)}</tr></table></div>'
