"""Heuristics that infer a role from a column's heading or a class's name."""

import re


def _compile_token_pattern(tokens: str, chinese_tokens: str) -> re.Pattern[str]:
    """Match `tokens` at word boundaries, and `chinese_tokens` anywhere: Chinese has no spaces."""
    return re.compile(rf"\b(?:{tokens})\b|{chinese_tokens}")


_IDENTIFIER = _compile_token_pattern(
    "u?uid|id|(patient|passenger|customer|client|user|student|subject|sample|case|record|row)id"
    "|^(index|idx|no|nr|row( names?)?|unnamed [0-9]+)$",
    "编号|編號|序号|序號|学号|學號",
)
_SERIAL = _compile_token_pattern(
    "index|idx|no|nr|num|number|serial|code|key|row|case|subject", "号|號"
)
_PREDICTION = _compile_token_pattern(
    "y?preds?|predict(ed|ions?)?|y?hat|guess|fitted|output", "预测|預測"
)
_TRUTH = _compile_token_pattern(
    "labels?|target|actual|truth|true|gold|gt|outcome|y (test|val|valid|train|obs)",
    "标签|標籤|真实|真實|实际|實際",
)
_CLASS = _compile_token_pattern(
    "class|classe|clase|diagnosis|survived|species|observed|default|churn|disease|fraud|^y$",
    "类别|類別|诊断|診斷",
)
_PROBABILITY = _compile_token_pattern("prob|probs|probas?|probabilit(y|ies)|posterior", "概率|機率")
_SCORE = _compile_token_pattern("scores?|p|logits?|confidence|risk", "得分|分数|分數")
_QUALIFIER = _compile_token_pattern("y|model|class|of|is|test|decision", "模型")
_POSITIVE = _compile_token_pattern(
    "1|true|t|yes|y|positive|pos|ill|sick|diseased?|malignant|fraud|spam",
    r"\+|是|阳性|陽性|患病|恶性|惡性",
)
_NEGATIVE = _compile_token_pattern(
    "0|false|f|no|n|negative|neg|well|healthy|benign|normal|control|ham|(not?|non)[ _-].+",
    "-1?|否|阴性|陰性|健康|良性",
)


def normalize_heading(heading: str) -> str:
    """Lower-case tokens with one space between them.

    >>> normalize_heading("PatientID"), normalize_heading("P(class_1)")
    ('patient id', 'p class 1')
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=\D)(?=\d)|(?<=\d)(?=\D)", " ", heading)
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def is_identifier_heading(heading: str) -> bool:
    return bool(_IDENTIFIER.search(normalize_heading(heading)))


def is_serial_heading(heading: str) -> bool:
    """True for "case number", but also for "UV index": the values must decide."""
    return bool(_SERIAL.search(normalize_heading(heading)))


def is_prediction_heading(heading: str) -> bool:
    text = normalize_heading(heading)
    return bool(_PREDICTION.search(text) or _PROBABILITY.search(text))


def rank_label_heading(heading: str) -> int:
    """2 if it names the truth, 1 if a class, -1 if a model's output or an identifier, or else 0.

    >>> [rank_label_heading(name) for name in ("y_test", "species", "sex", "predicted_label")]
    [2, 1, 0, -1]
    """
    text = normalize_heading(heading)
    if is_prediction_heading(heading) or _SCORE.fullmatch(text) or _IDENTIFIER.fullmatch(text):
        return -1
    if _TRUTH.search(text):
        return 2
    return 1 if _CLASS.search(text) else -1 if is_identifier_heading(heading) else 0


def parse_score_heading(heading: str) -> tuple[bool, str] | None:
    """Return (is_probability, remaining tokens), or None if no token names a score.

    >>> parse_score_heading("y_pred_proba"), parse_score_heading("prob_ill")
    ((True, ''), (True, 'ill'))
    """
    text = normalize_heading(heading)
    is_probability = bool(_PROBABILITY.search(text))
    if not (is_probability or _SCORE.search(text) or _PREDICTION.search(text)):
        return None
    for pattern in (_PROBABILITY, _SCORE, _PREDICTION, _QUALIFIER):
        text = pattern.sub("", text)
    return is_probability, " ".join(text.split())


def get_polarity(class_name: str) -> int:
    """1 for a name such as "yes", -1 for one such as "no", and 0 for any other."""
    text = class_name.lower()
    return 1 if _POSITIVE.fullmatch(text) else -1 if _NEGATIVE.fullmatch(text) else 0
