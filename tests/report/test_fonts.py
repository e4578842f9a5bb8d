import pytest
from matplotlib.font_manager import FontEntry

from tcm_diag.report.figures import fonts


@pytest.mark.parametrize(
    ("installed", "chosen"),
    [
        ({"Noto Sans SC": 400, "Noto Sans CJK SC": 400, "Microsoft YaHei": 400}, "Microsoft YaHei"),
        ({"Noto Sans SC": 100, "SimSun": 400}, "SimSun"),
        ({"Microsoft YaHei": 700, "Noto Sans SC": 100, "SimHei": 400}, "SimHei"),
        ({"Noto Sans SC": 100}, "Noto Sans SC"),
    ],
)
def test_chinese_is_drawn_at_a_regular_weight_where_a_font_has_one(monkeypatch, installed, chosen):
    entries = [FontEntry(name=name, weight=weight) for name, weight in installed.items()]
    monkeypatch.setattr(fonts.fontManager, "ttflist", entries)
    monkeypatch.setattr(fonts.font_manager, "findSystemFonts", list)
    assert fonts.families.__wrapped__()[-1] == chosen
