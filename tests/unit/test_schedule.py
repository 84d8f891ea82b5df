from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest

from lecturepages.support.diagnostics import BuildError
from lecturepages.support.schedule import create_schedule, parse_release

SPELLINGS = {
    datetime(2027, 3, 1): [
        *["2027-03-01", "2027-3-1", "2027/03/01", "2027.3.1", "'2027-03-01'", "2027–03–01"],
        *["2027年3月1日", "２０２７－０３－０１", "1 March 2027", "1st Mar 2027", "March 1, 2027"],
    ],
    datetime(2027, 3, 1, 14): [
        *["2027-03-01 14:00", "2027-03-01T14:00:00", "2027-03-01  2pm", "2027年3月1日14：00"],
        *["1 March 2027, 2:00 PM", "1 March 2027 at 14:00"],
    ],
    datetime(2027, 3, 1, 9, tzinfo=timezone(timedelta(hours=8))): [
        *["2027-03-01T09:00+08:00", "2027-03-01 9:00 +0800", "2027-03-01 01:00Z"],
        "2027-03-01 1:00 UTC",
    ],
}
REFUSED = [
    *["", "01/03/2027", "1.3.2027", "27-03-01", "1 March", "March 2027", "2027", "2027-03"],
    *["2027-02-30", "2027-13-01", "2027-03-01 9", "2027-03-01 25:00", "2027-03-01 12am"],
    *["2027-03-01 14pm", "2027-03-01 09:00 CST", "2027-03-011", "week 5", "1 Marsh 2027"],
]


def test_spellings_of_a_time_give_the_same_value():
    for expected, texts in SPELLINGS.items():
        assert {text: parse_release(text, "publish", None) for text in texts} == dict.fromkeys(
            texts, expected
        )


@pytest.mark.parametrize("text", REFUSED)
def test_ambiguous_or_incomplete_date_is_refused(text):
    with pytest.raises(BuildError, match="publish must be true or false, or a date such as"):
        parse_release(text, "publish", None)


@pytest.mark.parametrize(
    ("zone", "release", "last_withheld", "first_due"),
    [
        ("Asia/Shanghai", "2027-03-01", "2027-02-28 15:59Z", "2027-02-28 16:00Z"),
        ("Asia/Shanghai", "2027-03-01 09:00", "2027-03-01", "2027-03-01 09:00"),
        ("Asia/Shanghai", "2027-03-01 00:00Z", "2027-03-01 07:59", "2027-03-01 08:00"),
        ("Europe/London", "2027-07-01", "2027-06-30 22:59Z", "2027-06-30 23:00Z"),
        # The clocks repeat the first of these times, and skip the second.
        ("Europe/London", "2027-10-31 01:30", "2027-10-31 01:29Z", "2027-10-31 01:30Z"),
        ("Europe/London", "2027-03-28 01:30", "2027-03-28 01:29Z", "2027-03-28 01:30Z"),
    ],
)
def test_release_follows_the_time_zone(zone, release, last_withheld, first_due):
    date = parse_release(release, "publish", None)
    before, after = (create_schedule(d, ZoneInfo(zone), False) for d in (last_withheld, first_due))
    assert not before.is_due(date) and after.is_due(date)
    assert before.get_next_release().timestamp() == after.now.timestamp()


def test_distant_date_is_never_due():
    schedule = create_schedule("", UTC, False)
    assert not schedule.is_due(parse_release("9999-12-31 23:59-12:00", "publish", None))
    assert schedule.get_next_release() is None
