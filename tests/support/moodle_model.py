"""A model of Moodle's XML importer and graders, with English number separators.

It follows the behaviour of `lib/classes/xml_parser.php`, `question/format/xml/format.php`, and the
numerical, shortanswer and multianswer types under `question/type/`.
"""

import html
import re
from functools import cache
from typing import NamedTuple
from xml.etree.ElementTree import TreeBuilder
from xml.parsers import expat

CLOZE_FIELD = re.compile(r"\{\d*:(NUMERICAL|SHORTANSWER|NM|SA|MC):(.*?)(?<!\\)\}", re.S)
NUMBER_PATTERN = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?"
EPSILON = 1e-14


class Alternative(NamedTuple):
    answer: str
    tolerance: str | None
    """None in a short-answer field."""
    is_correct: bool
    feedback: str


def parse_xml(data):
    """Drops each whitespace-only chunk. libxml2 ends a chunk at an entity, but not inside CDATA."""
    builder, parser, pending = TreeBuilder(), expat.ParserCreate(), []
    in_cdata = False

    def flush_chunk():
        if (chunk := "".join(pending)).strip(" \t\r\n"):
            builder.data(chunk)
        pending.clear()

    def set_cdata(value):
        nonlocal in_cdata
        flush_chunk()
        in_cdata = value

    def handle_text(text):
        is_entity = not in_cdata and data[parser.CurrentByteIndex] == ord("&")
        if is_entity:
            flush_chunk()
        pending.append(text)
        if is_entity:
            flush_chunk()

    parser.StartElementHandler = lambda *args: (flush_chunk(), builder.start(*args))
    parser.EndElementHandler = lambda tag: (flush_chunk(), builder.end(tag))
    parser.StartCdataSectionHandler = lambda: set_cdata(True)
    parser.EndCdataSectionHandler = lambda: set_cdata(False)
    parser.CharacterDataHandler = handle_text
    parser.Parse(data, True)
    return builder.close()


def import_questions(data):
    """Returns the questions by name, each with its category path as Moodle splits it."""
    questions = {}
    for question in parse_xml(data):
        if question.get("type") == "category":
            names = re.split("(?<!/)/(?!/)", question.findtext("category/text"))
            category = [name.replace("//", "/").strip() for name in names]
        else:
            question.set("category", category)
            questions[question.findtext("name/text")] = question
    return questions


def get_text(question):
    return question.findtext("questiontext/text")


def get_fields(question):
    """Returns the alternatives of each field of a numerical or Cloze question."""
    if question.get("type") == "numerical":
        return [list(map(_import_numerical_answer, question.iter("answer")))]
    return [
        [_import_cloze_alternative(kind, source) for source in body.split("~")]
        for kind, body in CLOZE_FIELD.findall(get_text(question))
    ]


def grade_response(field, response):
    """Returns whether `response` is correct, and its feedback."""
    response = str(response).strip()
    number = _parse_number(response)
    for answer, tolerance, is_correct, feedback in field:
        if tolerance is None:
            is_match = _compile_pattern(answer).fullmatch(response)
        else:
            expected, radius = float(answer), float(tolerance)
            radius += EPSILON * max(radius, abs(expected), EPSILON)
            is_match = number is not None and expected - radius <= number <= expected + radius
        if is_match:
            return is_correct, feedback
    return False, ""


def _import_numerical_answer(answer):
    value, tolerance = (_store_number(answer.findtext(tag)) for tag in ("text", "tolerance"))
    is_correct = answer.get("fraction") == "100"
    return Alternative(value, tolerance, is_correct, answer.findtext("feedback/text"))


def _import_cloze_alternative(kind, source):
    grade, answer, feedback = re.fullmatch("(=|%0%)([^#]+)#?(.*)", source, re.S).groups()
    feedback = html.unescape(feedback).replace("\\}", "}").replace("\\#", "#")
    tolerance = None
    if kind == "NUMERICAL":
        answer, tolerance = map(_store_number, answer.split(":"))
    return Alternative(answer, tolerance, grade == "=", feedback)


def _store_number(text):
    """PHP writes a float to the database with 14 significant figures."""
    assert re.fullmatch(NUMBER_PATTERN, text)
    return text if re.fullmatch(r"-?\d+", text) else f"{float(text):.14g}"


def _parse_number(response):
    """Text after the number is parsed as a unit, and ignored."""
    text = re.sub(r"E|[x*×]10(\^|\*\*)", "e", re.sub("[ ,]", "", response))
    match = re.match(NUMBER_PATTERN, text, re.A)
    return float(match[0]) if match else None


@cache
def _compile_pattern(pattern):
    return re.compile(".*".join(map(re.escape, pattern.split("*"))), re.I)
