"""Packs a demo's precomputed frames, storing each distinct table and column once."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

from lecturepages.model.demos import Demo

type PackedText = str | tuple[int, ...]
"""A JSON text, or a table as the indexes of its columns' texts."""

_MIN_SPLIT_LENGTH = 200


def pack_frames(demo: Demo) -> dict[str, object]:
    """The payload's `lead`, and its `states` if there are any. js/demo/frame.ts unpacks them."""
    lead: Any = demo.lead
    indexes: dict[PackedText, int] = {}

    def add_text(text: PackedText) -> int:
        return indexes.setdefault(text, len(indexes))

    @cache
    def add_table(table: str) -> int:
        if len(table) < _MIN_SPLIT_LENGTH:
            return add_text(table)
        columns = json.loads(table).items()
        members = (json.dumps({key: v}, separators=(",", ":"))[1:-1] for key, v in columns)
        return add_text(tuple(map(add_text, members)))

    def pack_frame(frame: Any, get_text: Callable[[Any], str]) -> dict[str, object]:
        tables = {name: add_table(get_text(table)) for name, table in frame["tables"].items()}
        return {**frame, "tables": tables, "readouts": add_text(get_text(frame["readouts"]))}

    frames = {stop: pack_frame(f, lead["texts"].__getitem__) for stop, f in lead["frames"].items()}
    states = [
        state | {"frame": pack_frame(state["frame"], str)} for state in map(dict, demo.states)
    ]
    packed_lead = {**lead, "frames": frames, "texts": list(indexes)}
    return {"lead": packed_lead} | ({"states": states} if states else {})
