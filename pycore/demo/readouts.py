"""Numbers and small tables displayed beside the charts.

Each is converted to nested `[tag, attributes, children]` lists, from which both the build and the
browser create elements. So the markup is defined once, and text is never parsed as HTML.
"""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

from pycore._math_text import build_math_nodes
from pycore.translation import translate

Node = str | list[Any]


def _require_text(value: object, subject: str) -> str:
    if not isinstance(value, str):
        kind = type(value).__name__
        raise TypeError(f'{subject} must be text, not {kind}. Format a number as f"{{x:.2f}}".')
    return value


def _format_value(value: object) -> str:
    """Format a read-out's value, which can be a number. NaN is displayed as "undefined"."""
    if isinstance(value, Real):
        return translate("undefined") if value != value else f"{float(value):.12g}"
    return _require_text(value, "A Readout's value")


def _build_element(tag: str, *children: Node, **attributes: str) -> Node:
    nodes: list[Node] = []
    for child in children:
        is_plain = type(child) is list or "$" not in _require_text(child, "A label, note or title")
        nodes += [child] if is_plain else build_math_nodes(str(child))
    html_attributes = {
        key.rstrip("_").replace("_", "-"): value for key, value in attributes.items() if value
    }
    return [tag, html_attributes, nodes]


def _create_link_attributes(keys: str) -> dict[str, str]:
    return {"data_linked": _require_text(keys, "linked"), "tabindex": keys and "0"}


class Readout(NamedTuple):
    """A labelled value.

    Parameters
    ----------
    label : str
        The text above the value.
    value : str or float
        The value. A number is formatted to 12 significant figures.
    note : str, default=""
        A smaller line of text below, such as the calculation.
    tone : str, default=""
        The name of a theme colour, such as "orange".
    linked : str, default=""
        Space-separated keys. Pointing at it highlights the marks and cells that have these keys.

    Examples
    --------
    >>> Readout("Recall", "83%", note="10 / 12").value
    '83%'
    """

    label: str
    value: str
    note: str = ""
    tone: str = ""
    linked: str = ""

    def build_node(self, name: str) -> Node:
        """Build the `[tag, attributes, children]` tree.

        Parameters
        ----------
        name : str
            The key in `Frame.readouts`.

        Returns
        -------
        list

        Examples
        --------
        >>> Readout("Recall", "83%").build_node("recall")[:2]
        ['label', {'class': 'readout'}]
        """
        return _build_element(
            "label",
            _build_element("span", self.label),
            # Screen readers announce the frame's sentence instead of every number.
            _build_element("output", _format_value(self.value), name=name, aria_live="off"),
            _build_element("small", self.note),
            class_="readout",
            data_tone=self.tone,
            **_create_link_attributes(self.linked),
        )


class Cell(NamedTuple):
    """A styled cell or heading of a `Grid`.

    Parameters
    ----------
    text : str
        The cell's content.
    note : str, default=""
        A smaller line of text below, such as the calculation.
    tone : str, default=""
        The name of a theme colour, such as "orange".
    lit : bool, default=False
        Whether to fill the background.
    outlined : bool, default=False
        Whether to draw a border.
    linked : str, default=""
        Space-separated keys. Pointing at it highlights the marks and cells that have these keys.

    Examples
    --------
    >>> Cell("10", note="TP", tone="orange", lit=True).text
    '10'
    """

    text: str
    note: str = ""
    tone: str = ""
    lit: bool = False
    outlined: bool = False
    linked: str = ""


def _build_cell(tag: str, content: str | Cell, scope: str = "") -> Node:
    cell = content if isinstance(content, Cell) else Cell(content)
    _require_text(cell.text, "Each cell and heading of a Grid")
    class_names = " ".join(["highlighted"] * cell.lit + ["outlined"] * cell.outlined)
    note = _build_element("small", cell.note)
    link = _create_link_attributes(cell.linked)
    return _build_element(
        tag, cell.text, note, scope=scope, class_=class_names, data_tone=cell.tone, **link
    )


class Grid(NamedTuple):
    """A small table with headings on both axes, such as a confusion matrix.

    Parameters
    ----------
    label : str
        The caption.
    rows : sequence of str or Cell
        The row headings.
    columns : sequence of str or Cell
        The column headings.
    cells : nested sequence of str or Cell, of shape (n_rows, n_columns)
        The body of the table.
    row_title : str, default=""
        The title of the row axis.
    column_title : str, default=""
        The title of the column axis.

    Examples
    --------
    >>> Grid("Counts", rows=["ill"], columns=["+", "-"], cells=[["10", "2"]]).cells[0]
    ['10', '2']
    """

    label: str
    rows: Sequence[str | Cell]
    columns: Sequence[str | Cell]
    cells: Sequence[Sequence[str | Cell]]
    row_title: str = ""
    column_title: str = ""

    def build_node(self, name: str) -> Node:
        """Build the `[tag, attributes, children]` tree.

        Parameters
        ----------
        name : str
            The key in `Frame.readouts`.

        Returns
        -------
        list

        Examples
        --------
        >>> Grid("Counts", ["ill"], ["+"], [["10"]]).build_node("counts")[:2]
        ['table', {'class': 'grid', 'data-readout': 'counts'}]
        """
        if len(self.cells) != len(self.rows):
            counts = f"{len(self.rows)} row headings, but {len(self.cells)} rows of cells"
            raise ValueError(f"The Grid {name!r} has {counts}.")
        corner = _build_element("th" if self.row_title else "td", self.row_title, class_="axis")
        head = [_build_element("tr", corner, *(_build_cell("th", c, "col") for c in self.columns))]
        if self.column_title:
            span = str(len(self.columns))
            title = _build_element("th", self.column_title, colspan=span, class_="axis")
            head.insert(0, _build_element("tr", _build_element("td"), title))
        body = [
            _build_element(
                "tr",
                _build_cell("th", heading, "row"),
                *(_build_cell("td", cell) for cell in cells),
            )
            for heading, cells in zip(self.rows, self.cells, strict=True)
        ]
        sections = (
            _build_element("caption", self.label),
            _build_element("thead", *head),
            _build_element("tbody", *body),
        )
        return _build_element("table", *sections, class_="grid", data_readout=name)


def build_readout_nodes(readouts: Mapping[str, Readout | Grid]) -> list[Node]:
    """Build one container for the `Readout`s, then one for the `Grid`s.

    Parameters
    ----------
    readouts : mapping of str to Readout or Grid
        The read-outs, by name.

    Returns
    -------
    list

    Examples
    --------
    >>> build_readout_nodes({})
    [['div', {'class': 'values'}, []], ['div', {'class': 'grids'}, []]]
    """
    return [
        _build_element(
            "div",
            *(
                readout.build_node(name)
                for name, readout in readouts.items()
                if type(readout) is kind
            ),
            class_=class_name,
            # Wide grids scroll, which needs keyboard focus.
            tabindex="0" if kind is Grid and Grid in map(type, readouts.values()) else "",
        )
        for kind, class_name in ((Readout, "values"), (Grid, "grids"))
    ]
