import re
from dataclasses import replace

import numpy as np
import pytest

from tcm_diag import InputError, load_scale
from tcm_diag.data.scales.scale import (
    Condition,
    Entry,
    Named,
    Scale,
    ScaleChoice,
    ScaleItem,
    Syndrome,
    bundled_scales,
)
from tcm_diag.data.scales.writer import scale_text
from tcm_diag.messages import translate

PUBLISHED = """苔黄 苔腻 舌色红 苔厚 胸骨后烧灼感 苔燥 口黏腻 舌暗红 苔黄白相兼 口苦 喜冷 脉滑 苔白 苔薄
舌胖大 齿痕 唇淡白 面色淡白 舌淡 唇紫暗 苔滑 肢冷 舌青紫 胁肋胀或痛 脉弦 小便黄 乏力 舌淡白 便溏 头晕
身重 唇红 喜温 冷痛 刺痛 消谷善饥 口臭 手足心热 舌瘦薄 喜冷食 脉涩 因情绪而加重 嗳气 痛无定处 胃脘胀
食后加重 喜按 痛有定处 脉数 脉沉 苔腐 灼痛 嘈杂 大便便质偏干 口渴 口酸 失眠 脉大"""
SMALL = """format = 1
name = "small"
exclusive = [["a", "b"]]
syndromes = [{ code = "s", evidence_for = ["a"] }]
items = [
  { code = "sex", kind = "categorical", choices = [{ value = 1, zh = "男" }, { value = 2, zh = "女" }] },
  { code = "age", kind = "numeric", range = [0, 120], missing = [999] },
  { code = "a", kind = "binary", applies_to = { item = "sex", answers = [2] } },
  { code = "b", kind = "binary" },
]
"""


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "量表.toml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_scale(path)

    return load


def random_scale(seed):
    rng = np.random.default_rng(seed)
    letters = list("ab苔黄 \"'\\\n\t#=[]{},.\x7f\x01😀")
    serial = iter(range(10_000))

    def text():
        return "".join(rng.choice(letters, rng.integers(5))) + f"~{next(serial)}"

    def some(make, most=3):
        return tuple(make() for _ in range(rng.integers(most + 1)))

    def names():
        return {"zh": text(), "en": text() * int(rng.integers(2)), "aliases": some(text)}

    def item():
        kind = str(rng.choice(["binary", "graded", "categorical", "numeric"]))
        count = {"binary": 2 * rng.integers(2), "numeric": 0}.get(kind, rng.integers(2, 6))
        values = np.sort(rng.choice(np.arange(-20, 20), count, replace=False) / rng.choice([1, 3]))
        choices = tuple(ScaleChoice(value=value, **names()) for value in values.tolist())
        limits = (0.0, rng.random() * 1e20) if kind == "numeric" else None
        return ScaleItem(code=text(), kind=kind, choices=choices, range=limits, missing=some(text), **names())

    gate, dimension = ScaleItem(code="gate", kind="binary"), Entry(code=text(), **names())
    gated = replace(item(), applies_to=Condition("gate", (0.0,)), dimension=dimension.code)
    return Scale(
        name=text(),
        title=Named(zh=text()),
        identifier=Entry(code=text()) if rng.integers(2) else None,
        dimensions=(dimension,),
        items=(gate, gated, *some(item, 6)),
        syndromes=some(lambda: Syndrome(code=text(), evidence_for=("gate",), **names())),
        reading={"positive": (text(),)} if rng.integers(2) else {},
    )


def test_the_gastritis_scale_is_a_marked_reconstruction_around_the_published_items():
    scale = load_scale("gastritis")
    assert bundled_scales() == ["gastritis"]
    assert (len(scale.items), len(scale.syndromes)) == (113, 8)
    assert {item.zh for item in scale.items if item.source == "published"} == set(PUBLISHED.split())
    assert all(item.zh and item.en and item.dimension and item.source for item in scale.items)
    assert "model-written reconstruction" in scale.description.en
    assert [bool(syndrome.evidence_for) for syndrome in scale.syndromes] == [True] * 6 + [False] * 2


@pytest.mark.parametrize(
    "header", ["舌色红", "red_tongue", "Red tongue", " RED  TONGUE", "ｒｅｄ tongue", "舌红"]
)
def test_a_header_matches_by_code_name_or_alias(header):
    assert load_scale().item(header).code == "red_tongue"


def test_items_syndromes_and_the_identifier_are_told_apart():
    scale = load_scale()
    assert scale.find("面色㿠白") is None
    assert scale.item("脾胃湿热") is None
    assert scale.syndrome("脾胃湿热证").code == "damp_heat"
    assert [scale.is_identifier(header) for header in ("编号", "ID", "年龄")] == [True, True, False]


def test_names_that_differ_only_in_case_must_be_exact(load):
    scale = load(SMALL.replace('"age"', '"SEX"'))
    assert (scale.item("sex").kind, scale.item("SEX").kind, scale.item("Sex")) == (
        "categorical",
        "numeric",
        None,
    )


def test_format_1_reads_as_notepad_saves_it(load):
    scale = load("\ufeff" + SMALL.replace("\n", "\r\n"))
    assert scale.item("age") == ScaleItem(code="age", kind="numeric", range=(0, 120), missing=("999",))
    assert scale.item("a").applies_to == Condition("sex", (2,))
    assert [item.values for item in scale.items] == [(1, 2), (), (0, 1), (0, 1)]


@pytest.mark.parametrize("seed", range(40))
def test_a_written_scale_reads_back(load, seed):
    scale = random_scale(seed)
    assert load(scale_text(scale)) == scale


@pytest.mark.parametrize("seed", range(3))
def test_a_file_cut_anywhere_is_refused(load, seed):
    content = scale_text(random_scale(seed)).encode().rstrip()
    line_ends = [match.end() for match in re.finditer(b"\n", content)]
    for length in [*line_ends, *np.random.default_rng(seed).integers(len(content), size=80)]:
        with pytest.raises(InputError, match="Cannot use the scale 量表"):
            load(content[:length])


def test_a_garbled_file_is_refused_or_is_still_a_sound_scale(load):
    rng, refused = np.random.default_rng(0), 0
    for _ in range(600):
        content = bytearray(SMALL.encode())
        at = rng.integers(len(content))
        content[at : at + rng.integers(4)] = rng.choice([b"", b"0", b"-", b"x", b"[]", b"{}", b'""', b"\xff"])
        try:
            scale = load(bytes(content))
        except InputError as error:
            refused += 1
            assert "量表.toml" in translate(error.message, "zh")
        else:
            assert load(scale_text(scale)) == scale
    assert refused > 400


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("format = 1", "format = 3\nnew_key = 1", "format 3, and this release reads format 2. Upgrade"),
        ("format = 1", "", "lacks the line 'format = 2'"),
        ("range =", "rnage =", "items[age].rnage is unknown"),
        ('"numeric"', '"number"', "'number' is unknown"),
        ("[0, 120]", '"0-120"', "items[age].range must be a list"),
        ("[0, 120]", "[120, 0]", "range of age"),
        ("[0, 120]", "[0, nan]", "must be a number"),
        ('code = "b",', 'code = "b", zh = "a",', "'a' is used twice"),
        ('zh = "女"', 'zh = "男"', "'男' is used twice"),
        ("value = 2", "value = 1", "out of order"),
        ('"b", kind = "binary"', '"b", kind = "graded"', "b has 0 choices"),
        ('"b", kind = "binary"', '"b"', "items[b].kind is absent"),
        ('"b", kind', '"b", dimension = "x", kind', "'x' is not among its dimensions"),
        ('["a", "b"]', '["a", "c"]', "'c' is not among its items"),
        ('["a", "b"]', '["a", "age"]', "binary or graded"),
        ('item = "sex"', 'item = "gender"', "'gender' is not among its items"),
        ("answers = [2]", "answers = [3]", "applies_to of a"),
    ],
)
def test_a_mistake_in_editing_is_named(load, old, new, says):
    with pytest.raises(InputError, match=re.escape(says)):
        load(SMALL.replace(old, new))


def test_other_wrong_files_are_named(load):
    with pytest.raises(InputError, match="Save it as UTF-8"):
        load(SMALL.encode("gb18030"))
    with pytest.raises(InputError, match=r"gastritus .* bundled scale: gastritis"):
        load_scale("gastritus")
