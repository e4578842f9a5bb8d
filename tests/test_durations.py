import pytest

from tcm_diag.durations import duration
from tcm_diag.messages import translate


@pytest.mark.parametrize(
    ("header", "length", "english", "chinese"),
    [
        ("years", 2, "2 years", "2 年"),
        ("os_months", 1, "1 month", "1 个月"),
        ("随访时间(月)", 6.5, "6.5 months", "6.5 个月"),
        ("FollowUpDays", 30, "30 days", "30 天"),
        ("monday", 3, "monday = 3", "monday=3"),
        ("5年随访(月)", 60, "5年随访(月) = 60", "5年随访(月)=60"),
    ],
)
def test_a_unit_is_named_only_where_the_header_is_clear(header, length, english, chinese):
    assert (duration(length, header), translate(duration(length, header), "zh")) == (english, chinese)
