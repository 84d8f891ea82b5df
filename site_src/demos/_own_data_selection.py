"""The drop-downs of the `own_data` demo: their options, and the selected or inferred values."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from demos._own_data_analysis import MAX_PREDICTORS, BinaryTask, inspect_file, load_dataset
from demos._own_data_text import join_names
from demos._own_data_views import MODELS

from pycore import DataError
from pycore._csv import roles
from pycore._csv.dataset import Dataset
from pycore.demo import Options, Upload
from pycore.tables import ENCODINGS


class ColumnSettings(Protocol):
    """The controls of `own_data.Settings` that `ColumnSelector` reads as attributes."""

    @property
    def file(self) -> Upload | None: ...
    @property
    def sheet(self) -> int | None: ...
    @property
    def positive(self) -> int | None: ...
    @property
    def predictors(self) -> Sequence[int] | None: ...


class Selection(NamedTuple):
    """`model` indexes `MODELS` and is fitted to `columns`. If None, `columns[0]` is the score."""

    task: BinaryTask
    columns: tuple[int, ...]
    model: int | None
    is_reversed: bool = False


class ColumnSelector:
    """Resolves the drop-downs in order. After a `DataError`, `options` has those reached so far."""

    def __init__(self, settings: ColumnSettings) -> None:
        self.settings = settings
        self.options: dict[str, Options] = {}
        self.notes: list[str] = []

    def resolve_selection(self) -> Selection:
        data = self._select_table()
        label = self._select_label(data)
        task = BinaryTask(data, label, self._select_positive_class(data, label))
        numeric_names = {i: data.names[i] for i in data.numeric_columns if i != label}
        if not numeric_names:
            raise DataError(
                "Beside the label, the file needs a column of numbers: scores or a predictor."
            )
        source = self._select_source(task, numeric_names)
        if source < len(MODELS):
            return Selection(task, self._select_predictors(data, numeric_names), source)
        column = source - len(MODELS)
        is_inferred_reversed = roles.is_reversed_score(*task, column)
        directions = {0: "a high score", 1: "a low score"}
        direction = self._resolve_option("direction", directions, [int(is_inferred_reversed)])
        return Selection(task, (column,), None, is_reversed=direction == 1)

    def _resolve_option(
        self, name: str, labels: Mapping[int, str], candidates: Sequence[int], prompt: str = ""
    ) -> int:
        """Return the value of control `name`, defaulting to the only one of `candidates`.

        Raise `DataError` with `prompt` if it is unset and there is not exactly one candidate.
        """
        choice = getattr(self.settings, name)
        selected = [choice] if choice in labels else candidates if len(candidates) == 1 else []
        self.options[name] = Options(labels, selected)
        if not selected:
            raise DataError(f"{prompt} Choose it under Columns.")
        return int(selected[0])

    def _select_table(self) -> Dataset:
        file, encoding, sheet = self.settings.file, None, None
        sheets: Sequence[str] = ()
        if file:
            encoding, sheets = inspect_file(file)
        if file and encoding and not file.data.isascii():
            codecs, names = list(ENCODINGS), dict(enumerate(ENCODINGS.values()))
            encoding = codecs[self._resolve_option("encoding", names, [codecs.index(encoding)])]
            if encoding != "utf-8":
                self.notes.append(
                    f"The file was read as {ENCODINGS[encoding]}. If names show the wrong letters, "
                    "choose another encoding under Columns."
                )
        if self.settings.sheet is not None and self.settings.sheet in range(len(sheets)):
            sheet = sheets[self.settings.sheet]
        data = load_dataset(file, encoding, sheet)
        if len(sheets) > 1:
            sheet = sheet if isinstance(data, str) else data.table.sheet
            selected = [sheets.index(sheet)] if sheet else []
            self.options["sheet"] = Options(dict(enumerate(sheets)), selected)
            self.notes.append(
                f"The sheet is “{sheet}”." if sheet else "You can choose a sheet under Columns."
            )
        if isinstance(data, str):
            raise DataError(data)
        return data

    def _select_label(self, data: Dataset) -> int:
        candidates = roles.infer_labels(data)
        prompt = "Which column holds the true class?"
        if candidates:
            prompt += f" It could be {join_names([data.names[i] for i in candidates], 'or')}."
        return self._resolve_option(
            "label", {i: data.names[i] for i in data.classes}, candidates, prompt
        )

    def _select_positive_class(self, data: Dataset, label: int) -> int:
        names = {index: class_info.name for index, class_info in enumerate(data.classes[label])}
        inferred_index, is_certain = roles.infer_positive_class(data, label)
        if not is_certain and self.settings.positive not in names:
            self.notes.append(
                f"Is “{names[inferred_index]}” the class that you want to detect? "
                "If not, choose the positive class under Columns."
            )
        return self._resolve_option("positive", names, [inferred_index])

    def _select_source(self, task: BinaryTask, numeric_names: Mapping[int, str]) -> int:
        """Return an index into `MODELS`, or `len(MODELS)` plus the index of a score column."""
        sources = dict(enumerate(MODELS))
        sources |= {
            len(MODELS) + column: f"column {name}" for column, name in numeric_names.items()
        }
        columns = [score.column for score in roles.infer_scores(*task)]
        class_name = task.data.classes[task.label][task.positive].name
        prompt = (
            f"Which column is the score for class “{class_name}”? "
            f"It could be {join_names([numeric_names[column] for column in columns], 'or')}."
        )
        candidates = [len(MODELS) + column for column in columns] or [0]
        return self._resolve_option("source", sources, candidates, prompt)

    def _select_predictors(
        self, data: Dataset, numeric_names: Mapping[int, str]
    ) -> tuple[int, ...]:
        checked = self.settings.predictors
        if checked is None:
            reasons = {column: roles.get_exclusion_reason(data, column) for column in numeric_names}
            checked = [column for column in numeric_names if not reasons[column]][:MAX_PREDICTORS]
            for reason in dict.fromkeys(filter(None, reasons.values())):
                names = [
                    numeric_names[column] for column in numeric_names if reasons[column] == reason
                ]
                self.notes.append(f"Not used, as {reason}: {join_names(names)}.")
        columns = tuple(column for column in numeric_names if column in checked)
        self.options["predictors"] = Options(numeric_names, columns)
        return columns
