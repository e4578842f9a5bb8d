"""Fonts for figures. A page or an SVG file leaves Chinese to the viewer; a PNG file needs it installed."""

from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.font_manager import FontProperties, fontManager

LATIN = ["Arial", "Liberation Sans", "DejaVu Sans"]  # the last comes with matplotlib
_CHINESE = (
    "Microsoft YaHei",
    "PingFang SC",
    "Noto Sans CJK SC",
    "Source Han Sans SC",
    "Source Han Sans CN",
    "Noto Sans SC",
    "Hiragino Sans GB",
    "DengXian",
    "SimHei",
    "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",
    "Noto Sans CJK JP",  # the only face of Noto's collection that matplotlib sees before 3.11
    "Arial Unicode MS",
    "Droid Sans Fallback",
    "Microsoft JhengHei",
    "SimSun",
    "Songti SC",
    "Noto Serif CJK SC",
    "Noto Serif CJK JP",
    "AR PL UMing CN",
)
_REGULAR = (*range(350, 501), "normal", "regular")  # weights


@cache
def families() -> tuple[str, ...]:
    """The fonts to try for each character, in order."""
    if not _installed_chinese(regular=True):
        _add_new_fonts()
    return ("sans-serif", "DejaVu Sans", *(_installed_chinese(regular=True) or _installed_chinese())[:1])


def _installed_chinese(regular: bool = False) -> list[str]:
    """matplotlib draws a variable font at its default weight, which for Windows' Noto is a hairline."""
    installed = {font.name for font in fontManager.ttflist if not regular or font.weight in _REGULAR}
    return [name for name in _CHINESE if name in installed]


def _add_new_fonts() -> None:
    """matplotlib lists fonts once and for all, so it would miss one that was installed on our advice."""
    for path in set(font_manager.findSystemFonts()) - {font.fname for font in fontManager.ttflist}:
        with suppress(OSError, RuntimeError):  # a bitmap or damaged font
            fontManager.addfont(path)


def undrawable(text: str) -> list[str]:
    """The characters that none of the fonts has."""
    lacking = {character for character in set(text) if not character.isascii()}
    for family in families():
        font = font_manager.get_font(font_manager.findfont(FontProperties(family=[family])))
        lacking = {character for character in lacking if not font.get_char_index(ord(character))}
    return sorted(lacking)
