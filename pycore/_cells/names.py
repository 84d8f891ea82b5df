"""Finds the global names that statements read, bind and modify, without running them."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field

STAR = "*"
"""The name that `from module import *` binds."""
_MUTATING_METHODS = frozenset(
    {"append", "extend", "insert", "pop", "remove", "clear", "reverse", "sort", "update", "add"}
    | {"discard", "setdefault", "fill", "fit", "partial_fit", "fit_transform", "fit_predict"}
)
_PURE_METHODS = frozenset(
    {"head", "tail", "info", "describe", "plot", "hist", "copy", "groupby", "value_counts", "get"}
    | {"sum", "mean", "std", "var", "min", "max", "count", "keys", "values", "items", "format"}
    | {"reshape", "astype", "unique", "sort_values", "predict", "score", "transform", "summary"}
)
_CONFIGURATION_PREFIXES = ("seed", "manual_seed", "set", "use", "rc", "init", "filterwarnings")
_PURE_FUNCTIONS = frozenset({"print", "display", "len", "type", "help", "repr"})

type _Scope = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda | ast.ClassDef


@dataclass
class NameUsage:
    reads: set[str] = field(default_factory=set)
    """Names whose earlier value is used."""
    binds: set[str] = field(default_factory=set)
    mutates: set[str] = field(default_factory=set)
    """Names whose value certainly changes, as by `x[0] = 1` or `x.append(1)`."""
    may_mutate: set[str] = field(default_factory=set)
    """Names whose value may change, as by `x.step()` or `shuffle(x)`."""
    configures: set[str] = field(default_factory=set)
    """Names that change if they are modules, as by `np.random.seed(0)`."""
    functions: dict[str, NameUsage] = field(default_factory=dict)
    """What each function or class that is defined here does when it is called."""

    def add_call(self, function: NameUsage) -> None:
        self.reads |= function.reads
        self.binds |= function.binds
        self.mutates |= function.mutates
        self.may_mutate |= function.may_mutate
        self.configures |= function.configures


def analyze_names(statements: Iterable[ast.AST]) -> NameUsage:
    visitor = _NameVisitor()
    visitor.visit_all(statements)
    return visitor.usage


class _NameVisitor(ast.NodeVisitor):
    """Visits in evaluation order, so that a name that is bound first does not count as read."""

    def __init__(self) -> None:
        self.usage, self.declared_globals = NameUsage(), set[str]()

    def visit_all(self, nodes: Iterable[ast.AST | None]) -> None:
        for node in filter(None, nodes):
            self.visit(node)

    def visit_Constant(self, node: ast.Constant) -> None:
        pass

    def visit_Name(self, node: ast.Name) -> None:
        if not isinstance(node.ctx, ast.Store):
            self._read(node.id)
        if not isinstance(node.ctx, ast.Load):
            self.usage.binds.add(node.id)

    def visit_Attribute(self, node: ast.Attribute | ast.Subscript) -> None:
        self.generic_visit(node)
        if not isinstance(node.ctx, ast.Load):
            self.usage.mutates |= _find_root_name(node)

    visit_Subscript = visit_Attribute

    def visit_Assign(self, node: ast.Assign) -> None:
        if isinstance(node.value, ast.Lambda) and isinstance(node.targets[0], ast.Name):
            self._define(node.targets[0].id, node.value)
        else:
            self.visit_all([node.value, *node.targets])

    def visit_AnnAssign(self, node: ast.AnnAssign | ast.NamedExpr) -> None:
        self.visit_all([node.value, node.value and node.target])

    visit_NamedExpr = visit_AnnAssign

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        for name in _find_root_name(node.target):
            self._read(name)
        self.visit_all([node.value, node.target])

    def visit_For(self, node: ast.For) -> None:
        self.visit_all([node.iter, node.target, *node.body, *node.orelse])

    def visit_If(self, node: ast.If) -> None:
        self.visit(node.test)
        before, branches = self.usage.binds, []
        for statements in (node.body, node.orelse):
            self.usage.binds = set(before)
            self.visit_all(statements)
            branches.append(self.usage.binds)
        # A name that only one branch binds may keep its earlier value.
        self.usage.reads |= branches[0] ^ branches[1]
        self.usage.binds = branches[0] | branches[1]

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> None:
        self.usage.binds |= {node.name} if node.name else set()
        self.generic_visit(node)

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            name = alias.asname or alias.name.partition(".")[0]
            if isinstance(node, ast.Import) and not alias.asname:
                self._read(name)  # `import a.c` keeps the submodule of an earlier `import a.b`.
            self.usage.binds.add(name)

    visit_ImportFrom = visit_Import

    def visit_Global(self, node: ast.Global) -> None:
        self.declared_globals.update(node.names)

    def visit_Expr(self, node: ast.Expr) -> None:
        self.visit(node.value)
        call = node.value
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") not in _PURE_FUNCTIONS:
            is_plotting = _find_root_name(call.func) & {"plt", "ax", "axes", "sns"}
            for argument in () if is_plotting else call.args:
                self.usage.may_mutate |= _find_root_name(argument)

    def visit_Call(self, node: ast.Call) -> None:
        self.generic_visit(node)
        if not isinstance(node.func, ast.Attribute):
            return
        method, names = node.func.attr, _find_root_name(node.func)
        if method in _MUTATING_METHODS or any(k.arg == "inplace" for k in node.keywords):
            self.usage.mutates |= names
        elif method not in _PURE_METHODS:
            self.usage.may_mutate |= names
        if method.startswith(_CONFIGURATION_PREFIXES):
            self.usage.configures |= names

    def visit_ListComp(
        self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp
    ) -> None:
        before = set(self.usage.binds)
        for generator in node.generators:
            self.visit_all([generator.iter, generator.target, *generator.ifs])
        self.visit_all([node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt])
        self.usage.binds = before

    visit_SetComp = visit_GeneratorExp = visit_DictComp = visit_ListComp

    def visit_Lambda(self, node: ast.Lambda) -> None:
        self._call(self._analyze_scope(node))

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        self.visit_all(node.decorator_list)
        self._define(node.name, node)
        if node.decorator_list:  # A decorator such as `interact` calls the function.
            self._read(node.name)

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        self.visit_all([*node.decorator_list, *node.bases, *node.keywords])
        for name in analyze_names(node.body).reads:
            self._read(name)
        self._define(node.name, node)

    def _read(self, name: str) -> None:
        if name not in self.usage.binds:
            self.usage.reads.add(name)
        elif function := self.usage.functions.pop(name, None):  # Popped, as it may be recursive.
            self._call(function)
            self.usage.functions[name] = function

    def _call(self, function: NameUsage) -> None:
        earlier_reads = self.usage.reads | (function.reads - self.usage.binds)
        local_reads = function.reads & self.usage.binds - function.binds
        self.usage.add_call(function)
        self.usage.reads = earlier_reads
        for name in local_reads:
            self._read(name)

    def _define(self, name: str, node: _Scope) -> None:
        self.usage.functions[name] = self._analyze_scope(node)
        self.usage.binds.add(name)

    def _analyze_scope(self, node: _Scope) -> NameUsage:
        """The effects on global names of calling `node`."""
        visitor, parameters = _NameVisitor(), set[str]()
        if not isinstance(node, ast.ClassDef):
            self.visit_all([*node.args.defaults, *node.args.kw_defaults])
            parameters = {arg.arg for arg in ast.walk(node.args) if isinstance(arg, ast.arg)}
        visitor.visit_all([node.body] if isinstance(node, ast.Lambda) else node.body)
        usage = visitor.usage
        local_names = (usage.binds | parameters) - visitor.declared_globals
        for function in usage.functions.values():
            usage.add_call(function)
        return NameUsage(
            usage.reads - local_names,
            usage.binds - local_names,
            usage.mutates - local_names,
            usage.may_mutate - local_names,
            usage.configures - local_names,
        )


def _find_root_name(node: ast.expr) -> set[str]:
    """`{"a"}` for `a.b[0].c`, or an empty set if the expression does not start with a name."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()
