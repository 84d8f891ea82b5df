"""One question as an element of Moodle XML."""

from xml.etree.ElementTree import Element, SubElement

from lecturepages.export.moodle import moodle_numbers
from lecturepages.export.moodle.moodle_html import MoodleRenderer
from lecturepages.model.tasks import Question
from lecturepages.support.diagnostics import BuildError
from pycore._math_text import render_math_html
from pycore.practice.markup import Blank, Content, render_field

MAX_CORRECT_CHOICES = 10
"""Moodle's fixed list of grades has 1/n for each n up to this."""


class QuestionWriter:
    """`content` is HTML from `renderer`, which holds its attachments."""

    def __init__(self, question: Question, content: Content, renderer: MoodleRenderer) -> None:
        self._question, self._content, self._renderer = question, content, renderer
        self._element = Element("question")

    def create_element(self, name: str) -> Element:
        element, content, blanks = self._element, self._content, self._content.blanks
        SubElement(SubElement(element, "name"), "text").text = name
        is_text = moodle_numbers.needs_text_fields(content.prompt, blanks)
        if self._question.choices:
            self._write_multichoice()
        elif not blanks:
            self._write_essay()
        elif len(blanks) == 1 and not blanks[0].in_prompt and not is_text:
            self._write_numerical(blanks[0])
        else:
            self._write_cloze(is_text)
        self._add_html(element, "generalfeedback", content.solution)
        for hint in content.hints:
            self._add_html(element, "hint", hint)
        return element

    def _write_multichoice(self) -> None:
        question, element = self._question, self._element
        self._set_prompt("multichoice", self._content.prompt)
        is_single, correct_count = (
            question.kind == "one",
            sum(c.is_correct for c in question.choices),
        )
        if correct_count > MAX_CORRECT_CHOICES:
            message = (
                f"Moodle cannot share a mark among more than {MAX_CORRECT_CHOICES} right choices."
            )
            raise BuildError(message, question.location)
        # Shuffled, "Neither of these" might come first, and no test of the words finds them all.
        _add_settings(
            element, single=str(is_single).lower(), shuffleanswers="false", defaultgrade="1"
        )
        wrong_count = min(len(question.choices) - correct_count, MAX_CORRECT_CHOICES)
        for choice in question.choices:
            # Selecting every choice earns nothing.
            grade = (
                100 / correct_count if choice.is_correct else 0 if is_single else -100 / wrong_count
            )
            answer = self._add_html(element, "answer", choice.label)
            answer.set("fraction", f"{grade:.7g}")
            self._add_html(answer, "feedback", choice.feedback)

    def _write_essay(self) -> None:
        self._set_prompt("essay", self._content.prompt)
        _add_settings(
            self._element, responseformat="editor", responsefieldlines="10", defaultgrade="1"
        )
        self._add_html(self._element, "graderinfo", self._content.solution)

    def _write_numerical(self, blank: Blank) -> None:
        label = "" if blank.label == "Your answer" else f"<p>{self._render_label(blank)}</p>"
        instruction = moodle_numbers.render_instruction([blank], is_text=False)
        self._set_prompt("numerical", self._content.prompt + label + instruction)
        _add_settings(self._element, defaultgrade="1")
        for value, tolerance, expected in moodle_numbers.get_numerical_answers(blank.expected):
            answer = SubElement(
                self._element, "answer", fraction="100" if expected.is_correct else "0"
            )
            _add_settings(answer, text=value, tolerance=tolerance)
            self._add_html(answer, "feedback", expected.feedback)

    def _write_cloze(self, is_text: bool) -> None:
        blanks = self._content.blanks
        prompt = self._content.prompt + "".join(
            f"<p>{self._render_label(blank)} {render_field(index, blank.label)}</p>"
            for index, blank in enumerate(blanks)
            if not blank.in_prompt
        )
        text = moodle_numbers.escape_cloze(prompt)
        for index, blank in enumerate(blanks):
            expected = [
                e._replace(feedback=self._renderer.inline_attachments(e.feedback))
                for e in blank.expected
            ]
            field = moodle_numbers.render_cloze_field(expected, is_text=is_text)
            text = text.replace(
                moodle_numbers.escape_cloze(render_field(index, blank.label)), field
            )
        self._set_prompt("cloze", text + moodle_numbers.render_instruction(blanks, is_text=is_text))

    def _render_label(self, blank: Blank) -> str:
        html = render_math_html(blank.label)
        return self._renderer.render_generated(html, self._question.location)

    def _set_prompt(self, question_type: str, html: str) -> None:
        self._element.set("type", question_type)
        self._add_html(self._element, "questiontext", html)

    def _add_html(self, parent: Element, tag: str, html: str) -> Element:
        element = SubElement(parent, tag, format="html")
        SubElement(element, "text").text = str(html)
        for name, data in self._renderer.get_attachments(html).items():
            SubElement(element, "file", name=name, path="/", encoding="base64").text = data
        return element


def _add_settings(parent: Element, **values: str) -> None:
    for tag, value in values.items():
        SubElement(parent, tag).text = value
