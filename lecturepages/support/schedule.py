"""Release dates: how they are written, and whether they are due."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
lazy from zoneinfo import ZoneInfo, available_timezones

from lecturepages.support.config import BOOLEANS
from lecturepages.support.diagnostics import BuildError, SourceLocation, format_suggestion

type Release = bool | datetime
"""Always, never, or from a time. A naive time is in the course's time zone."""

_NEVER = datetime(3000, 1, 1, tzinfo=UTC).timestamp()
"""Authors write 9999-12-31 for never, which overflows in another time zone."""
_DATE_HINT = "a date such as 2027-03-01 or 2027-03-01 09:00"
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_MONTH_PREFIXES = "jan feb mar apr may jun jul aug sep oct nov dec"
_YEAR, _DAY = r"(?P<year>[1-9]\d{3})", r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
# 01/03/2027 is absent, as it is March in Britain and January in the United States.
_DATE_PATTERNS = (
    rf"{_YEAR} ?[-/.年] ?(?P<month>\d\d?) ?[-/.月] ?{_DAY}(?: ?日)?",
    rf"{_DAY} {_MONTH},? {_YEAR}",
    rf"{_MONTH} {_DAY},? {_YEAR}",
)
_TIME_PATTERN = (
    r"(?:(?:t|,? (?:at )?|(?<=日))(?P<hour>\d\d?)(?=:| ?[ap]m)"
    r"(?::(?P<minute>\d\d)(?P<second>:\d\d(?:\.\d+)?)?)?"
    r"(?: ?(?P<meridiem>[ap]m))?(?: ?(?P<offset>z|utc|gmt|[+-]\d\d(?::?\d\d)?))?)?"
)


def parse_release(text: str, name: str, location: SourceLocation | None) -> Release:
    """`text` is the value of the setting or option `name`."""
    if (flag := BOOLEANS.get(text.strip().lower())) is not None:
        return flag
    if time := _parse_datetime(text):
        return time
    raise BuildError(f"{name} must be true or false, or {_DATE_HINT}, not {text!r}.", location)


def _parse_datetime(text: str) -> datetime | None:
    """Unlike a lenient date parser, this fills in no missing or ambiguous field."""
    text = " ".join(unicodedata.normalize("NFKC", text).lower().split()).strip("\"'")
    text = re.sub("[‐-―−]", "-", text)
    matches = (re.fullmatch(pattern + _TIME_PATTERN, text) for pattern in _DATE_PATTERNS)
    if not (match := next(filter(None, matches), None)):
        return None
    month, hour = match["month"], int(match["hour"] or 0)
    month = int(month) if month.isdecimal() else _MONTH_PREFIXES.split().index(month[:3]) + 1
    if match["meridiem"]:
        if not 1 <= hour <= 11:  # People disagree about 12am and 12pm.
            return None
        hour += 12 * (match["meridiem"] == "pm")
    offset = "Z" if match["offset"] in ("z", "utc", "gmt") else match["offset"] or ""
    time = f"{hour:02}:{match['minute'] or '00'}{match['second'] or ''}{offset}"
    with suppress(ValueError):
        return datetime.fromisoformat(f"{match['year']}-{month:02}-{int(match['day']):02}T{time}")
    return None


def load_timezone(name: str, locate: Callable[[], SourceLocation]) -> tzinfo:
    if name == "UTC":
        return UTC
    # `localtime` and names without a region depend on the machine, or ignore summer time.
    names = {known for known in available_timezones() if "/" in known}
    if name not in names or name.startswith("Etc/GMT"):  # The sign in Etc/GMT+8 is reversed.
        hint = format_suggestion(name, (known for known in names if not known.startswith("Etc/")))
        message = f'timezone must be "UTC" or a name such as "Asia/Shanghai", not {name!r}.{hint}'
        raise BuildError(message, locate())
    return ZoneInfo(name)


@dataclass(frozen=True, eq=False)
class Schedule:
    """The clock of one build."""

    now: datetime
    """In the course's time zone."""
    releases_all: bool = False
    decisions: dict[datetime, bool] = field(default_factory=dict)
    """Each date that was checked. A cached result is valid only while these hold."""

    def is_due(self, *releases: Release) -> bool:
        """Whether all of `releases` are."""
        if self.releases_all:
            return True
        dates = (release for release in releases if isinstance(release, datetime))
        self.decisions.update({d: self._get_timestamp(d) <= self.now.timestamp() for d in dates})
        return all(r if isinstance(r, bool) else self.decisions[r] for r in releases)

    def get_next_release(self) -> datetime | None:
        pending = [date for date, is_due in self.decisions.items() if not is_due]
        timestamp = min(map(self._get_timestamp, pending), default=_NEVER)
        return datetime.fromtimestamp(timestamp, self.now.tzinfo) if timestamp < _NEVER else None

    def _get_timestamp(self, date: datetime) -> float:
        """Of a time that a change of the clocks skips or repeats, the later reading."""
        date = date.replace(tzinfo=date.tzinfo or self.now.tzinfo)
        return max(date.replace(fold=fold).timestamp() for fold in (0, 1))


def create_schedule(date: str, timezone: tzinfo, releases_all: bool) -> Schedule:
    """`date` is the text of `--date`, or "" for the present."""
    if not (now := _parse_datetime(date) if date else datetime.now(timezone)):
        raise BuildError(f"--date must be {_DATE_HINT}, not {date!r}.")
    now = now.astimezone(timezone) if now.tzinfo else now.replace(tzinfo=timezone)
    return Schedule(now, releases_all)
