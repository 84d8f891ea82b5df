"""Computes the scenes of one demo on a page, and the values of the references to it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from lecturepages.execution.demos import create_module_job, execute_demo
from lecturepages.execution.executor import Executor, Job
from lecturepages.execution.layouts import add_layout
from lecturepages.execution.parts import PartIndex, extract_readouts
from lecturepages.model import nodes as n
from lecturepages.model.demos import Demo, DemoState
from lecturepages.model.scenes import Assignments, Scene
from lecturepages.support.diagnostics import BuildError, format_suggestion
from pycore._messages import DemoStep


class BoundReference(NamedTuple):
    node: n.DemoReference
    step_index: int
    """The step whose state it starts from."""


def execute_scenes(
    node: n.DemoNode,
    steps: Sequence[n.Step],
    references: Sequence[BoundReference],
    executor: Executor,
) -> tuple[n.DemoNode, dict[n.Node, n.DemoReference]]:
    """Returns `node` with a scene for each step, or with one if it has none, and each reference."""
    assert node.result
    no_change = Assignments((), node.location)
    # State 0 is the demo's start, and state i + 1 is that of step i.
    requests = [(index, step.assignments or no_change) for index, step in enumerate(steps)]
    requests += [
        (step_index + 1 if steps else 0, reference.assignments)
        for reference, step_index in references
        if reference.assignments
    ]
    demo, states = _compute_states(node, node.result, requests, executor)
    step_states = states[: len(steps)] or [{"values": demo.values, "frame": demo.frame}]
    if step_states[0]["values"] != demo.values:
        demo = _restart_demo(node, demo, step_states[0]["values"], executor)
    precomputed = tuple(DemoState(values=s["values"], frame=s["frame"]) for s in states)
    scenes = _create_scenes(node, demo, steps, step_states)
    node = replace(
        node,
        result=replace(demo, states=precomputed),
        scenes=_add_pictures(scenes, demo, node, executor) if steps else scenes,
    )
    link_states = iter(states[len(steps) :])
    return node, {
        reference: replace(reference, key=node.key, requests=_get_requests(next(link_states), demo))
        if reference.assignments
        else _resolve_readout(reference, node, step_index)
        for reference, step_index in references
    }


def _get_requests(state: Any, demo: Demo) -> tuple[DemoStep, ...]:
    """Without Python no button can be pressed, so a link then sets the values that result."""
    is_press = any("press" in step for step in state["steps"])
    return ({"set": state["values"]},) if demo.grid and is_press else tuple(state["steps"])


def _compute_states(
    node: n.DemoNode, demo: Demo, requests: list[tuple[int, Assignments]], executor: Executor
) -> tuple[Demo, list[Any]]:
    """Also returns `demo` with the files and packages that the states need."""
    if not requests:
        return demo, []
    file = node.file
    arguments: dict[str, object] = {
        "name": file.stem,
        "values": demo.values,
        "requests": [(index, assignments.items) for index, assignments in requests],
    }
    locations = [assignments.location for _, assignments in requests]
    job = create_module_job(executor, "states.compute_states", arguments, [file], locations)
    job = add_layout(job, file, executor)
    states = [sample["output"] for sample in executor.run_job(job).value]
    if demo.grid:  # Its code does not run in the browser.
        return demo, states
    verified = executor.verify_job(job._replace(function="states.sample_states"))
    return replace(demo, dependencies=demo.dependencies | verified), states


def _restart_demo(node: n.DemoNode, demo: Demo, values: dict[str, str], executor: Executor) -> Demo:
    """`demo` with the first step's `values` as its start, which the static HTML then shows."""
    changes = {
        name: n.SourceCode(text, node.location)
        for name, text in values.items()
        if text != demo.values[name]
    }
    restarted = execute_demo(replace(node, overrides=node.overrides | changes), executor).result
    assert restarted
    return replace(restarted, dependencies=restarted.dependencies | demo.dependencies)


def _create_scenes(
    node: n.DemoNode, demo: Demo, steps: Sequence[n.Step], states: list[Any]
) -> tuple[Scene, ...]:
    index = PartIndex(demo, [state["frame"] for state in states])
    default = index.select_parts(node.show, index.all_parts) if node.show else index.all_parts
    scenes, parts = [], default
    for step, state in zip(steps or [n.Step(node.location)], states, strict=True):
        if step.show:
            parts = index.select_parts(step.show, parts)
        elif step.assignments or node.show:  # Otherwise a question keeps the last step's parts.
            parts = default
        scenes.append(Scene(state["values"], state["frame"], parts, index.all_parts - parts, {}))
    return tuple(scenes)


def _add_pictures(
    scenes: tuple[Scene, ...], demo: Demo, node: n.DemoNode, executor: Executor
) -> tuple[Scene, ...]:
    requests = [
        (
            chart["spec"],
            {table: scene.frame["tables"].get(table, "{}") for table in chart["tables"]},
            scene.list_hidden_marks(name, chart),
        )
        for scene in scenes
        for name, chart in scene.get_visible_charts(demo.charts).items()
    ]
    job = Job("pictures.render_pictures", {"requests": requests}, (node.location,))
    svgs = iter(executor.run_job(job).value)
    return tuple(
        scene._replace(
            pictures={name: next(svgs) for name in scene.get_visible_charts(demo.charts)}
        )
        for scene in scenes
    )


def _resolve_readout(
    reference: n.DemoReference, node: n.DemoNode, step_index: int
) -> n.DemoReference:
    readouts, name = extract_readouts(node.scenes[step_index].frame), reference.readout
    if name not in readouts:
        hint = format_suggestion(name, readouts)
        raise BuildError(
            f"The demo {node.name} has no read-out {name!r}.{hint}", reference.location
        )
    if (text := readouts[name]) is None:
        message = f"The read-out {name!r} is a Grid. {{readout}} needs a Readout."
        raise BuildError(message, reference.location)
    return replace(reference, key=node.key, children=(n.Text(reference.location, text),))
