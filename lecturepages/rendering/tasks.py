"""Renders the parts of a task, for a page or for the question bank."""

from lecturepages.model import nodes as n
from lecturepages.model.tasks import Choice, Exercise, ExpressionFeedback, Question
from lecturepages.model.tree import find_nodes
from lecturepages.rendering.html import HtmlRenderer
from pycore.practice.markup import Blank, Content


def render_content(task: n.TaskNode, renderer: HtmlRenderer) -> Content:
    prompt = renderer.render_nodes(task.prompt)
    feedback = {"": ""}
    for index, node in enumerate(task.feedback if isinstance(task, n.QuestionNode) else ()):
        feedback[str(index)] = renderer.render_nodes(node.children).strip()
    blanks = [
        Blank(
            field.label,
            [e._replace(feedback=feedback[e.feedback]) for e in field.expected],
            field.is_in_prompt,
        )
        for field in find_nodes(task.prompt, n.AnswerField)
        if field.expected  # Otherwise its expression has failed, which is reported.
    ]
    hints = [renderer.render_nodes(hint.children) for hint in task.hints]
    return Content(prompt, blanks, hints, renderer.render_nodes(task.solution))


def render_question(node: n.QuestionNode, renderer: HtmlRenderer) -> Question:
    choices = (
        Choice(c.key, renderer.render(c.label), c.is_correct, renderer.render(c.feedback))
        for c in node.choices
    )
    return Question(
        node.key,
        node.id,
        renderer.render(node.title),
        node.location,
        kind=node.kind,
        content=render_content(node, renderer),
        choices=tuple(choices),
        poll=node.options["poll"].text if "poll" in node.options else "",
        module=node.module,
        file=node.file,
        demo=node.demo_node.key if node.demo_node and node.kind == "goal" else "",
        expression=node.expression,
        expression_feedback=tuple(
            ExpressionFeedback(item.is_correct, renderer.render(item.children))
            for item in (node.feedback if node.expression else ())
        ),
        follow_through=frozendict(
            (field.index, field.follow_through)
            for field in find_nodes(node.prompt, n.AnswerField)
            if field.follow_through
        ),
    )


def render_exercise(node: n.ExerciseNode, renderer: HtmlRenderer) -> Exercise:
    starter = node.starter_code.text if node.starter_code else ""
    return Exercise(
        node.key, node.id, renderer.render(node.title), node.location, starter, node.cases
    )
