"""The `{question}` directive."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lecturepages.model import nodes as n
from lecturepages.model.tasks import QuestionKind
from lecturepages.model.tree import find_nodes, transform
from lecturepages.readers.converter import Converter
from lecturepages.readers.directives.expression import add_expression
from lecturepages.readers.directives.release import is_graded
from lecturepages.readers.directives.task import (
    ListItem,
    TaskBody,
    convert_feedback,
    convert_tokens,
    create_task,
    reject_nested_forms,
    split_body,
)
from lecturepages.readers.markdown.directive import Directive, get_line_index
from lecturepages.support.cache import compute_digest
from lecturepages.support.diagnostics import BuildError, format_suggestion
from lecturepages.support.files import normalize_name

_OPTIONS_BY_KIND: dict[QuestionKind, tuple[str, ...]] = {
    "one": (),
    "several": ("several",),
    "numbers": ("answer", "places", "tolerance"),
    "expression": ("expression", "variables"),
    "open": (),
    "generated": ("generate",),
    "goal": ("goal", "answer"),
}
_COMMON_OPTIONS = ("id", "poll", "demo", "graded", "solutions")
QUESTION_OPTIONS = (*_COMMON_OPTIONS, *{*names for names in _OPTIONS_BY_KIND.values()})
_NAMED_ANSWER = re.compile(r"\s*(?P<name>[^\W\d]\w*)\s*=(?!=)\s*(?P<expression>.+)", re.S)
_MISPLACED_OPTION = re.compile(
    rf"^[^\S\n]*[:：][^\S\n]*(?:{'|'.join(QUESTION_OPTIONS)})\b|\Aanswer[:：]", re.M
)


def read_question(directive: Directive, converter: Converter) -> Iterator[n.Node]:
    _reject_misplaced_options(directive, converter)
    body, options = split_body(directive, converter), directive.options
    converter.page.is_in_prompt = True
    try:
        prompt = converter.convert(body.prompt)
    finally:
        converter.page.is_in_prompt = False
    fields = find_nodes(prompt, n.AnswerField)
    kind = _detect_kind(directive, body, prompt, bool(fields))
    for name in options.keys() - {*_COMMON_OPTIONS, *_OPTIONS_BY_KIND[kind]}:
        message = f":{name}: does not go with this kind of question."
        raise BuildError(message, options[name].location)
    if "poll" in options and not re.fullmatch(r"https?://\S+", options["poll"].text):
        message = ":poll: must be an address that starts with https://."
        raise BuildError(message, options["poll"].location)
    module = directive.get_option("generate") or directive.get_option("goal")
    question = create_task(n.QuestionNode, directive, body, prompt, converter, module)
    question = replace(question, kind=kind, options=options, is_graded=is_graded(directive))
    if kind == "goal" or "demo" in options:
        question = _add_demo(question, converter)
    if kind == "numbers":
        question = _add_fields(question, fields, body, converter)
    elif kind == "expression":
        feedback = tuple(_read_feedback(item, [], converter) for item in body.items)
        question = add_expression(replace(question, feedback=feedback))
    elif kind in ("one", "several"):
        question = replace(question, choices=_read_choices(directive, body.items, converter))
    elif kind in ("generated", "goal"):
        question = _add_module(question, converter)
    reject_nested_forms([*question.choices, *question.feedback])
    yield question


def _reject_misplaced_options(directive: Directive, converter: Converter) -> None:
    """An `:answer:` that is read as text would be shown to students."""
    for block in directive.body:
        inlines = block.walk() if block.type != "directive" else ()
        for inline in (node for node in inlines if node.type == "inline"):
            if match := _MISPLACED_OPTION.search(inline.content):
                line_index = get_line_index(inline) + inline.content.count("\n", 0, match.start())
                message = "Write options as :name: value, directly under the opening fence."
                raise BuildError(message, converter.document.source.locate(line_index))


def _detect_kind(
    directive: Directive, body: TaskBody, prompt: n.Nodes, has_fields: bool
) -> QuestionKind:
    options, location = directive.options, directive.location
    if "generate" in options or "goal" in options:
        if body.items or has_fields:
            message = "This question's Python checks it. Remove its list or boxes."
            raise BuildError(message, location)
        if "generate" in options and (body.hints or body.solutions):
            raise BuildError("Give the hints and the solution in the Variant.", location)
        return "goal" if "goal" in options else "generated"
    if "expression" in options:
        if has_fields:
            raise BuildError("A question with an :expression: has no other boxes.", location)
        return "expression"
    if "answer" in options or has_fields:
        return "numbers"
    if body.items:
        correct_count = sum(item.is_checked for item in body.items)
        return "several" if "several" in options or correct_count > 1 else "one"
    has_solution = any(part.argument or part.body for part in body.solutions)
    if not has_solution and not find_nodes(prompt, n.Solution):
        message = (
            "A question needs choices, an :answer: or a {solution}. Options go above the text."
        )
        raise BuildError(message, location)
    return "open"


def _read_choices(
    directive: Directive, items: list[ListItem], converter: Converter
) -> tuple[n.ChoiceNode, ...]:
    if len(items) < 2:
        raise BuildError("Give at least two choices, or a number as :answer:.", directive.location)
    if not any(item.is_checked for item in items):
        message = "Mark the right choice with [x], or give a number as :answer:."
        raise BuildError(message, directive.location)
    choices: dict[str, n.ChoiceNode] = {}
    for item in items:
        choice = _read_choice(item, converter)
        if choices.setdefault(choice.key, choice) is not choice:
            raise BuildError("This choice is in the list already.", item.location)
    return tuple(choices.values())


def _read_choice(item: ListItem, converter: Converter) -> n.ChoiceNode:
    """The item's first line is the label, and the rest is feedback."""
    breaks = (i for i, t in enumerate(item.tokens) if t.type.endswith("break") and not t.level)
    end = next(breaks, len(item.tokens))
    tokens = item.tokens[:end]
    if not (label := convert_tokens(tokens, converter)):
        raise BuildError("Write the choice on the same line as its [ ].", item.location)
    # Saved answers hold this key, so its inputs must not change.
    wording = converter.document.source.restore_comments(" ".join(t.content for t in tokens))
    key = compute_digest(wording, *(str(token.attrs) for token in tokens))[:6]
    feedback = convert_feedback(item.tokens[end + 1 :], item, converter)
    return n.ChoiceNode(item.location, key, item.is_checked, label, feedback)


def _add_fields(
    question: n.QuestionNode, fields: list[n.AnswerField], body: TaskBody, converter: Converter
) -> n.QuestionNode:
    prompt = question.prompt
    if answer := question.options.get("answer"):
        field = n.AnswerField(answer.location, answer.text, is_in_prompt=False, label="Your answer")
        fields, prompt = [*fields, field], (*prompt, field)
    named_fields: dict[n.Node, list[n.Node]] = {
        field: [replace(field, name=match["name"], expression=match["expression"])]
        for field in fields
        if (match := _NAMED_ANSWER.fullmatch(field.expression))
    }
    prompt = transform(prompt, named_fields.get)
    fields = find_nodes(prompt, n.AnswerField)
    feedback = tuple(_read_feedback(item, fields, converter) for item in body.items)
    sources = [(field.expression, field.location) for field in fields]
    for expression, location in [*sources, *((f.expression, f.location) for f in feedback)]:
        if "^" in expression:
            message = "In Python, ^ is exclusive or. For a power, write **."
            converter.page.diagnostics.add_warning(message, location)
    return replace(question, prompt=prompt, feedback=feedback)


def _read_feedback(
    item: ListItem, fields: list[n.AnswerField], converter: Converter
) -> n.AnswerFeedback:
    """An item is `VALUE`, optionally for `FIELD_EXPRESSION`, then the explanation."""
    if not item.tokens or item.tokens[0].type != "code_inline":
        message = "Start this item with a value in backticks, such as `1/3`."
        raise BuildError(message, item.location)
    (value, *tokens), target = item.tokens, ""
    if len(tokens) > 1 and tokens[0].content.strip() == "for" and tokens[1].type == "code_inline":
        target, tokens = tokens[1].content.strip(), tokens[2:]
    if not (explanation := convert_feedback(tokens, item, converter)):
        raise BuildError("After the value, say why it is right or wrong.", item.location)
    expressions = [field.expression for field in fields]
    target = next((f.expression for f in fields if target and f.name == target), target)
    if target and target not in expressions:
        hint = format_suggestion(target, expressions)
        raise BuildError(f"No box has the answer {target!r}.{hint}", item.location)
    if item.is_checked and not target and len(expressions) > 1:
        message = f"Say which box accepts this: after the value, write for `{expressions[0]}`."
        raise BuildError(message, item.location)
    expression = value.content.strip()
    return n.AnswerFeedback(item.location, explanation, expression, item.is_checked, target)


def _add_demo(question: n.QuestionNode, converter: Converter) -> n.QuestionNode:
    names, options = converter.page.demo_names, question.options
    demo = normalize_name(options["demo"].text) if "demo" in options else ""
    if not names or (demo and demo not in names):
        subject = "goal" if question.kind == "goal" else "question"
        description = f"the demo {demo}" if demo else "its demo"
        location = options["demo"].location if demo else question.location
        raise BuildError(f"Put this {subject} below {description}, on the same page.", location)
    return replace(question, demo=demo or names[-1])


def _add_module(question: n.QuestionNode, converter: Converter) -> n.QuestionNode:
    page = converter.page
    option = question.options["goal" if question.kind == "goal" else "generate"]
    if (module := normalize_name(option.text)) not in page.questions:
        hint = format_suggestion(module, page.questions)
        raise BuildError(f"There is no file questions/{module}.py.{hint}", option.location)
    return replace(question, module=module, file=page.questions[module])
