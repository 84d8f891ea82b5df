"""Executes each `{demo}` of a page, and connects steps, roles and questions to it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import count

from lecturepages.execution.executor import Executor
from lecturepages.execution.linked import check_linked_keys
from lecturepages.execution.scenes import BoundReference, execute_scenes
from lecturepages.model import nodes as n
from lecturepages.model.tree import (
    find_nodes,
    get_attribute_text,
    get_children,
    transform,
    transform_children,
)
from lecturepages.support.diagnostics import DiagnosticCollector, format_suggestion


@dataclass(eq=False)
class _Instance:
    """One occurrence of a demo in the page."""

    node: n.DemoNode
    steps: list[n.Step] = field(default_factory=list)
    references: list[BoundReference] = field(default_factory=list)
    has_questions: bool = False


def execute_instances(
    nodes: n.Nodes,
    execute_demo: Callable[[n.DemoNode], n.DemoNode],
    executor: Executor,
    diagnostics: DiagnosticCollector,
) -> n.Nodes:
    binder = _Binder(nodes, diagnostics)
    references: dict[n.Node, n.DemoReference] = {}
    for instance in binder.instances.values():
        with diagnostics.catch_errors():
            node = execute_demo(instance.node)
            if node.show and node.result and "show" in node.result.values:  # It names a control.
                overrides = node.overrides | {"show": node.show}
                node = execute_demo(replace(node, overrides=overrides, show=None))
            instance.node = node
            if node.show or instance.steps or instance.references or instance.has_questions:
                instance.node, resolved = execute_scenes(
                    node, instance.steps, instance.references, executor
                )
                references |= resolved
    _share_states(binder.instances.values())

    def visit(node: n.Node) -> Iterable[n.Node] | None:
        if node in binder.instances:
            return [transform_children(binder.instances[node].node, visit)]
        if node in references:
            return [references[node]]
        if isinstance(node, n.QuestionNode) and node in binder.questions:
            instance, step_index, is_in_story = binder.questions[node]
            demo = instance.node if instance.node.scenes else None  # Unless it has failed.
            question = replace(
                transform_children(node, visit), demo_node=demo, step_index=step_index
            )
            dock = n.Story(node.location, (n.Step(node.location, (question,)),), instance.node.key)
            return [question if is_in_story else dock]
        return None

    nodes = _merge_docks(transform(nodes, visit))
    check_linked_keys(nodes, diagnostics)
    return nodes


class _Binder:
    """Finds the instance that each role and question refers to."""

    def __init__(self, nodes: n.Nodes, diagnostics: DiagnosticCollector) -> None:
        self.instances: dict[n.Node, _Instance] = {}
        self.questions: dict[n.Node, tuple[_Instance, int, bool]] = {}
        """Each question's instance and step index, and whether it is among that demo's steps."""
        self._diagnostics, self._preceding = diagnostics, list[_Instance]()
        demos = find_nodes(nodes, n.DemoNode)
        names, keys = {demo.name for demo in demos}, set[str]()
        for demo in demos:
            numbered = (key for i in count(2) if (key := f"{demo.name}-{i}") not in names | keys)
            key = next(numbered) if demo.name in keys else demo.name
            keys.add(key)
            self.instances[demo] = _Instance(replace(demo, key=key))
        self._bind_nodes(nodes if demos else find_nodes(nodes, n.DemoReference), None)

    def _bind_nodes(self, nodes: Iterable[n.Node], enclosing: _Instance | None) -> None:
        """`enclosing` is the instance whose latest step holds `nodes`."""
        for node in nodes:
            if node in self.instances:
                self._preceding.append(self.instances[node])
            elif isinstance(node, n.Step):
                self._preceding[-1].steps.append(node)
                self._bind_nodes(node.children, self._preceding[-1])
                continue
            elif isinstance(node, n.DemoReference):
                self._bind_reference(node, enclosing)
            elif isinstance(node, n.QuestionNode):
                self._bind_question(node, enclosing)
            self._bind_nodes(get_children(node), enclosing)

    def _find_instance(self, name: str) -> _Instance | None:
        """The nearest above, or else the first below. An empty `name` matches every demo."""
        candidates = [*reversed(self._preceding), *self.instances.values()]
        return next((i for i in candidates if name in ("", i.node.name, i.node.key)), None)

    def _bind_reference(self, node: n.DemoReference, enclosing: _Instance | None) -> None:
        if not (instance := self._find_instance(node.demo)):
            names = [instance.node.name for instance in self.instances.values()]
            subject = f"the demo {node.demo!r}" if node.demo else "a {demo}"
            hint = format_suggestion(node.demo, names)
            message = f"This role needs {subject} on the same page.{hint}"
            self._diagnostics.add_error(message, node.location)
            return
        # Outside the steps, a read-out starts at the first step, and a link acts on the latest.
        is_at_latest = instance is enclosing or node.assignments
        step_index = max(0, len(instance.steps) - 1) if is_at_latest else 0
        instance.references.append(BoundReference(node, step_index))

    def _bind_question(self, node: n.QuestionNode, enclosing: _Instance | None) -> None:
        """A question is about a demo if it names one, or if its prompt has a role of one."""
        names = [node.demo] if node.demo else []
        names += (reference.demo for reference in find_nodes(node.prompt, n.DemoReference))
        if not names or not (instance := self._find_instance(names[0])):
            return
        if enclosing and instance is not enclosing:
            message = f"This question is about {instance.node.name}. Move it out of this demo."
            self._diagnostics.add_error(message, node.location)
            return
        instance.has_questions = True
        self.questions[node] = instance, max(0, len(instance.steps) - 1), enclosing is not None


def _share_states(instances: Iterable[_Instance]) -> None:
    """Instances that start alike get the same states, so that the page downloads one payload."""
    demos = [(instance, demo) for instance in instances if (demo := instance.node.result)]
    for instance, demo in demos:
        peers = (
            other for _, other in demos if (other.name, other.values) == (demo.name, demo.values)
        )
        states = {str(s["values"]): s for peer in peers for s in peer.states}
        states.pop(str(demo.values), None)
        instance.node = replace(instance.node, result=replace(demo, states=(*states.values(),)))


def _merge_docks(nodes: n.Nodes) -> n.Nodes:
    """Consecutive questions about one demo share a dock. Each is still a slide of its own."""
    merged: list[n.Node] = []
    for node in nodes:
        if isinstance(node, n.Story) and node.dock_key:
            index = len(merged) - 1 - (bool(merged) and _is_slide_break(merged[-1]))
            previous = merged[index] if index >= 0 else None
            if isinstance(previous, n.Story) and previous.dock_key == node.dock_key:
                merged[index:] = [replace(previous, children=previous.children + node.children)]
                continue
        merged.append(node)
    return tuple(merged)


def _is_slide_break(node: n.Node) -> bool:
    return isinstance(node, n.Element) and get_attribute_text(node, "class") == "slide-break"
