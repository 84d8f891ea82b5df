"""The sentences in which the `own_data` demo reports the columns and rows that it used."""

from collections.abc import Sequence

from demos._own_data_analysis import BinaryTask, select_rows

MAX_LISTED_ITEMS = 8


def join_names(names: Sequence[str], conjunction: str = "and") -> str:
    return _join_items([f"“{name}”" for name in names], conjunction)


def describe_columns(task: BinaryTask, columns: tuple[int, ...], is_score: bool) -> str:
    """Describe the label and its classes, the score or predictors, and any excluded rows."""
    data, classes = task.data, task.data.classes[task.label]
    class_sizes = _join_items(
        [f"{class_info.size:,} “{class_info.name}”" for class_info in classes]
    )
    role = "score is" if is_score else "predictor is" if len(columns) == 1 else "predictors are"
    sentences = [
        f"The label is “{data.names[task.label]}”, with {class_sizes}.",
        f"The {role} {join_names([data.names[column] for column in columns])}.",
    ]
    if len(classes) > 2:
        sentences.append(f"The other {len(classes) - 1} classes all count as negative.")
    sentences += [
        f"The spellings {join_names(class_info.values)} count as one class."
        for class_info in classes
        if len(class_info.values) > 1
    ]
    return " ".join([*sentences, _describe_incomplete_rows(task, columns)]).strip()


def _describe_incomplete_rows(task: BinaryTask, columns: tuple[int, ...]) -> str:
    data, (is_used, _) = task.data, select_rows(task, columns)
    excluded_count = len(is_used) - int(is_used.sum())
    if not excluded_count:
        return ""
    names = join_names(
        [data.names[i] for i in (task.label, *columns) if data.missing_masks[i].any()], "or"
    )
    first_row = data.table.row_numbers[int(is_used.argmin())]
    if excluded_count == 1:
        return f"1 row is left out for a gap in {names}: row {first_row}."
    return (
        f"{excluded_count:,} rows are left out for a gap in {names}; the first is row {first_row}."
    )


def _join_items(items: Sequence[str], conjunction: str = "and") -> str:
    if len(items) > MAX_LISTED_ITEMS + 1:
        items = [*items[:MAX_LISTED_ITEMS], f"{len(items) - MAX_LISTED_ITEMS} more"]
    return f" {conjunction} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
