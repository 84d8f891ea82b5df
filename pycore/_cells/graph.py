"""The dependencies between the cells of a page.

Each cell is split into units: one for each name that its leading import statements bind, and one
for the remaining statements. A cell that needs only `np` then needs nothing else of that cell.
"""

import ast
import builtins
import warnings
from collections.abc import Iterable, Sequence
from copy import replace
from dataclasses import dataclass, field
from functools import lru_cache

from pycore._cells.magics import convert_magics
from pycore._cells.names import STAR, NameUsage, analyze_names

type UnitKey = tuple[int, str]


@dataclass(eq=False)
class Unit:
    cell: int
    """The index of its cell."""
    source: str
    """The import statement, or else the code of the whole cell."""
    statements: list[ast.stmt]
    is_import: bool
    requires: dict[str, Unit] = field(default_factory=dict)
    """For each name that it reads, the unit that gives the name its value."""
    follows: set[Unit] = field(default_factory=set)
    """Units that may change its result. It still runs if they fail."""
    writes: set[str] = field(default_factory=set)

    @property
    def key(self) -> UnitKey:
        """Identifies it across runs, until its code is edited."""
        return self.cell, self.source


@lru_cache(maxsize=8192)
def parse_cell(code: str) -> ast.Module:
    """Empty if `code` has a syntax error, which running it reports."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(convert_magics(code))
    except SyntaxError, ValueError, RecursionError:
        return ast.Module([], [])


def create_units(codes: Sequence[str]) -> list[Unit]:
    """In page order. A unit depends only on earlier ones."""
    units, linker = [], _Linker()
    for index, code in enumerate(codes):
        *imports, body = cell_units = _split_cell(index, code)
        body.follows.update(imports)
        for unit in cell_units:
            linker.link(unit)
        units += cell_units
    return units


def find_required_units(units: Iterable[Unit]) -> set[Unit]:
    """`units`, and those that they require directly or indirectly."""
    required, pending = set(units), list(units)
    while pending:
        pending += (added := set(pending.pop().requires.values()) - required)
        required |= added
    return required


def _split_cell(index: int, code: str) -> list[Unit]:
    statements, units = list(parse_cell(code).body), []
    while statements and isinstance(statement := statements[0], ast.Import | ast.ImportFrom):
        for alias in statement.names:
            single = replace(statement, names=[alias])
            units.append(Unit(index, ast.unparse(single), [single], is_import=True))
        del statements[0]
    return [*units, Unit(index, code, statements, is_import=False)]


class _Linker:
    """Tracks the origin of each name, as if the units ran from top to bottom."""

    def __init__(self) -> None:
        self._writers: dict[str, Unit] = {}
        self._modifiers: dict[str, set[Unit]] = {}
        self._functions: dict[str, list[NameUsage]] = {}
        """The functions that using each name may call."""
        self._imported_names: set[str] = set()
        self._star_imports: list[Unit] = []

    def link(self, unit: Unit) -> None:
        try:
            usage = analyze_names(unit.statements)
        except RecursionError:
            usage = NameUsage()
        called = self._add_calls(usage)
        for name in usage.reads:
            if name in self._writers:
                unit.requires[name] = self._writers[name]
            elif not hasattr(builtins, name) and not unit.is_import:
                unit.requires |= {STAR + other.source: other for other in self._star_imports}
            unit.follows |= self._modifiers.get(name, set())
        self._record_writes(unit, usage, called)

    def _add_calls(self, usage: NameUsage) -> list[NameUsage]:
        """A function reads its global names where it is called, not where it is defined."""
        called, pending = dict[int, NameUsage](), list(usage.reads)
        while pending:
            for function in self._functions.get(pending.pop(), ()):
                if called.setdefault(id(function), function) is function:
                    pending += function.reads - usage.reads
                    usage.add_call(function)
        return list(called.values())

    def _record_writes(self, unit: Unit, usage: NameUsage, called: list[NameUsage]) -> None:
        self._imported_names -= usage.binds
        for statement in unit.statements:
            if isinstance(statement, ast.Import | ast.ImportFrom):
                self._imported_names |= analyze_names([statement]).binds
        modules = self._imported_names
        unit.writes = usage.binds | (usage.mutates & self._writers.keys()) - modules
        if STAR in unit.writes:
            unit.writes.add(STAR + unit.source)
            self._star_imports.append(unit)
        self._writers |= dict.fromkeys(unit.writes, unit)
        for name in usage.binds:
            # An object keeps the functions that made it, as its methods.
            function = usage.functions.get(name)
            self._functions[name] = [function] if function else [*called, *usage.functions.values()]
            if name not in modules:
                self._modifiers.pop(name, None)
        modified = (usage.may_mutate - modules) | (usage.mutates | usage.configures) & modules
        for name in modified - usage.binds:
            self._modifiers.setdefault(name, set()).add(unit)
