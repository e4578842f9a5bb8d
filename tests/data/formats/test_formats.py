"""SPSS, Stata, EpiData, ARFF and MATLAB files, and the public data sets."""

import struct

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import xlwt
from scipy import io, sparse

from tcm_diag import InputError, read_study
from tcm_diag.data.read import inspect, read_table


def test_spss_value_labels_say_which_code_is_yes(spelled, tmp_path, assert_clean):
    frame = spelled(2, 1, (1, 2, 3, 4))
    labels = {name: {1: "有", 2: "无"} for name in frame.columns[1:]}
    labels["灼痛"] = {1: "无", 2: "轻", 3: "中", 4: "重"}
    pyreadstat.write_sav(frame, tmp_path / "a.sav", variable_value_labels=labels)
    assert_clean(tmp_path / "a.sav")


def test_spss_missing_codes_and_category_order(tmp_path):
    frame = pd.DataFrame({"job": [3, 1, 2, 9], "kg": [60, 998, 70, 999], "dead": [0, 1, 1, 0]})
    pyreadstat.write_sav(
        frame,
        tmp_path / "a.sav",
        variable_value_labels={
            "job": {1: "worker", 2: "clerk", 3: "farmer"},
            "dead": {0: "alive", 1: "dead"},
        },
        missing_ranges={"job": [9], "kg": [{"lo": 990, "hi": 999}]},
    )
    study = read_study(tmp_path / "a.sav", outcome="dead")
    np.testing.assert_array_equal(study.X, [[3, 60], [1, np.nan], [2, 70], [np.nan, np.nan]])
    assert (study.items[0].levels, study.items[0].kind) == (("worker", "clerk", "farmer"), "categorical")
    assert study.Y[:, 0].tolist() == [False, True, True, False]


@pytest.mark.parametrize("weight", ["", "first", "n"])
def test_spss_names_its_weight_variable(tmp_path, weight):
    frame = pd.DataFrame({"first": [1, 2], "short": ["a" * 20, "b"], "long": ["a" * 600, "b"], "n": [30, 4]})
    path = tmp_path / "a.sav"
    pyreadstat.write_sav(
        frame, path, column_labels=["one", "", "three", ""], missing_ranges={"first": [8, 9]}
    )
    content = bytearray(path.read_bytes())
    last = struct.unpack_from("<i", content, 68)[0]
    struct.pack_into("<i", content, 76, {"": 0, "first": 1, "n": last}[weight])
    (path := tmp_path / "misnamed.xls").write_bytes(content)
    table = read_table(path)
    assert (table.weight, table.files, table.columns[0].missing) == (weight, (path,), ("8", "9"))


def test_stata_titles_match_the_scale(tmp_path):
    frame = pd.DataFrame({"q1": pd.Series([1, 2, "a"], dtype=object), "s1": [1, 0, 1]})
    pyreadstat.write_dta(
        frame,
        tmp_path / "a.dta",
        column_labels=["苔黄", "脾胃湿热"],
        variable_value_labels={"q1": {1: "Yes", 2: "No"}},
        missing_user_values={"q1": ["a"]},
    )
    study = read_study(tmp_path / "a.dta")
    np.testing.assert_array_equal(study.X[:, 0], [1, 0, np.nan])
    assert study.titles["s1"]["zh"] == "脾胃湿热"


def rec_file(fields, records, deleted=()):
    """`fields` holds names, widths and questions."""
    lines = [f"{len(fields)} 1 VLAB".encode()]
    for line, (name, width, question) in enumerate(fields, 1):
        numbers = "".join(f"{number:4}" for number in (1, line, 30, 20, line, int(width > 3), width, 112))
        lines.append(f"_{name:<10} {numbers} {name} {question}".encode("gb18030"))
    for number, cells in enumerate(records):
        record = b"".join(
            str(c).encode("gb18030").ljust(f[1])
            for c, f in zip(cells, [f for f in fields if f[1]], strict=True)
        )
        parts = [record[start : start + 78] for start in range(0, len(record), 78)]
        lines += [part + b"!" for part in parts[:-1]]
        lines.append(parts[-1] + (b"?" if number in deleted else b"^" if number % 2 else b"!"))
    return b"\r\n".join(lines) + b"\r\n\x1a"


def random_rec(rng):
    widths = rng.integers(2, 40, rng.integers(1, 12)).tolist() if rng.random() < 0.8 else [78, 78]
    fields = [("head", 0, "问诊"), *((f"v{n}", width, "舌苔") for n, width in enumerate(widths))]
    letters = list("01a!?^有无")
    records = [["".join(rng.choice(letters, rng.integers(0, w // 2 + 1))) for w in widths] for _ in range(8)]
    return fields, records, set(rng.choice(8, 2).tolist())


@pytest.mark.parametrize("seed", range(30))
def test_epidata_reads_back(write, seed):
    fields, records, deleted = random_rec(np.random.default_rng(seed))
    table = read_table(write(rec_file(fields, records, deleted), "a.rec"))
    kept = [record for number, record in enumerate(records) if number not in deleted]
    assert np.column_stack([column.cells for column in table.columns]).tolist() == kept
    assert sum(table.left_out.values()) == len(deleted)
    assert {column.title for column in table.columns} == {"舌苔"}


@pytest.mark.parametrize("seed", range(30))
def test_damaged_epidata_gets_an_error(write, seed):
    rng = np.random.default_rng(seed)
    content = rec_file(*random_rec(rng))
    body = content.rindex(b" 112 ")
    inside = [
        i for i in range(content.index(b"\n", body), len(content) - 4) if content[i - 1] not in b"!?^\r\n"
    ]
    place = int(rng.choice(inside[1:]))
    for broken in (
        content[: rng.integers(body)],
        content[:place] + b"0",
        content[:place] + b"00" + content[place:],
    ):
        with pytest.raises(InputError, match=r"a\.rec"):
            read_table(write(broken, "a.rec"))


def test_epidata_with_its_check_file(spelled, write, assert_clean):
    frame = spelled(2, 1)
    names = ["id", "v1", "v2", "v3", "v4", "v5", "v6", "s1", "s2", "s3"]
    fields = [(name, 3 if name == "id" else 1, title) for name, title in zip(names, frame, strict=True)]
    records = frame.to_numpy().tolist()
    uses = "".join(f"{n}\n  COMMENT LEGAL USE yn SHOW\nEND\n" for n in names[2:] if n != "v4")
    own = 'v1\n  COMMENT LEGAL\n    1 "有"\n    2 无\n  END\n  MISSINGVALUE 9\nEND\n'
    write(f"* rules\nLABELBLOCK\n  LABEL yn\n    1 是\n    2 否\n  END\nEND\n{own}{uses}", "a.chk", "gb18030")
    study = assert_clean(write(rec_file(fields, [records[5], *records], {0}), "a.rec"), labels="s1,s2,s3")
    assert study.left_out == {"Deleted in EpiData": 1}
    records[0][1] = 9
    assert np.isnan(read_study(write(rec_file(fields, records), "a.rec")).X[0, 0])


FIELDS = [("a1", 1, "苔黄"), ("note", 9, "主诉"), ("a2", 1, "乏力"), ("a3", 1, "嗳气"), ("course", 2, "病程")]


def test_a_cut_character_costs_only_its_cell(write):
    content = rec_file(FIELDS, [[1, "胃痛", 0, 1, 9], [0, "胃痛三年#", 1, 1, 3]])
    table = read_table(write(content.replace(b"#", "多".encode("gbk")[:1]), "a.rec"))
    assert [column.title for column in table.columns] == [title for _, _, title in FIELDS]
    assert table.columns[1].cells.tolist() == ["胃痛", "胃痛三年"]


@pytest.mark.parametrize(
    ("rule", "fields"),
    [
        ("BEFORE FILE\n MISSINGVALUE a1-a3 9\nEND", "a1 a2 a3"),
        ("BEFORE FILE\n missingvalue A1, a3-course 9\nEND", "a1 a3 course"),
        ("BEFORE FILE\n MISSINGVALUE ALL 9\nEND", "a1 a2 a3 course"),
        ("a2\n MISSINGVALUE 9\nEND", "a2"),
    ],
)
def test_missing_codes_hold_for_the_fields_named(write, rule, fields):
    write(rule, "A.CHK")
    table = read_table(write(rec_file(FIELDS, [[9] * 5]), "a.rec"))
    assert {c.name: c.missing for c in table.columns if c.missing} == dict.fromkeys(fields.split(), ("9",))


def test_included_check_files_are_followed(write):
    rules = 'INCLUDE "D:\\录入\\标签.chk"\na1\n COMMENT LEGAL USE yn\nEND\na2\n include CODES.CHK\nEND\n'
    files = (
        write(rec_file(FIELDS, [[9] * 5]), "a.rec"),
        write(rules, "a.chk", "gbk"),
        write("LABELBLOCK\n LABEL yn\n 1 有\n 2 无\n END\nEND\nINCLUDE a.chk", "标签.chk", "gbk"),
        write("MISSINGVALUE 9", "codes.chk"),
    )
    table = read_table(files[0])
    assert (table.columns[0].value_labels, table.columns[2].missing) == ({"1": "有", "2": "无"}, ("9",))
    assert table.files == files
    files[-1].unlink()
    with pytest.raises(InputError, match=r"includes CODES\.CHK"):
        read_table(files[0])


ATTRIBUTES = "@attribute a numeric\n@attribute b {YES,NO}\n@attribute s {1,0}\n@attribute t {0,1}\n@data\n"


def test_arff_is_not_inverted_and_keeps_its_numbers(write):
    study = read_study(
        write(f"@relation 'x: -C -2'\n{ATTRIBUTES}-1,YES,1,0\n% remark\n?,NO,0,1\n1,?,0,0\n", "a.arff")
    )
    np.testing.assert_array_equal(study.X, [[-1, 1], [np.nan, 0], [1, np.nan]])
    assert study.Y.tolist() == [[True, False], [False, True], [False, False]]
    assert study.rows.tolist() == [7, 9, 10]


def test_sparse_arff_and_mulan_xml_over_a_stale_option(write):
    write(
        '<labels xmlns="http://mulan.sourceforge.net/labels"><label name="t"/><label name="s"/></labels>',
        "a.xml",
    )
    path = write(f"@relation 'x: -C 2'\n{ATTRIBUTES}{{0 2.5,3 1}}\n{{1 NO,2 0}}\n", "a.arff")
    study = read_study(path)
    assert study.labels == ("s", "t")
    # An omitted category is the first one declared.
    assert (study.X.tolist(), study.Y.tolist()) == ([[2.5, 1], [0, 0]], [[True, True], [False, False]])
    assert read_study(path, labels="t").item_names == ["a", "b"]


def test_arff_by_the_rules_of_weka(write):
    xml = write('<labels><label name="Swainson\'s"/></labels>', "a.xml")
    text = """% birds
@RELATION\tbirds % remark
@attribute n integer [0,9] % remark
@attribute a{0,1}
@attribute "b c" { 'x, y' 轻 , '5%'}
@attribute seen date "yyyy-MM-dd"
@attribute 'Swainson\\'s' {0,1}
@data % remark
1.7,0,'x, y',2020-01-02,1, % remark
2\t1\t轻\t?\t0
-3e2 ? "5%" '2020-01-03' 1,{2}
{0 4, 4 1} {3}
"""
    table = read_table(path := write(text, "a.arff"))
    assert {column.name: column.cells.tolist() for column in table.columns} == {
        table.weight: ["1", "1", "2", "3"],
        "n": ["1.7", "2", "-300", "4"],
        "a": ["0", "1", "", "0"],
        "b c": ["x, y", "轻", "5%", "x, y"],
        "seen": ["2020-01-02", "", "2020-01-03", ""],
        "Swainson's": ["1", "0", "1", "1"],
    }
    assert (table.labels, table.files) == (("Swainson's",), (path, xml))


@pytest.mark.parametrize(
    ("relation", "labels"),
    [("'x: -c 2'", "ab"), ("'x:-C -1 -split 5'", "t"), ("'x -c 2'", ""), ("'x: Filter-C 2'", "")],
)
def test_meka_options_follow_a_colon(write, relation, labels):
    assert read_table(write(f"@relation {relation}\n{ATTRIBUTES}1,NO,0,1", "a.arff")).labels == tuple(labels)


@pytest.mark.parametrize("row", ["1,NO,0", "1,NO,0,1,1", "1,MAYBE,0,1", "x,NO,0,1", "{4 1}", "{-1 1}", "{0}"])
def test_a_bad_arff_row_is_named(write, row):
    with pytest.raises(InputError, match="line 8 "):
        read_table(write(f"@relation x\n{ATTRIBUTES}1,NO,0,1\n{row}\n", "a.arff"))


def test_matlab_layouts(tmp_path):
    X, Y = np.arange(15.0).reshape(5, 3) / 7, np.array([[1, -1], [-1, 1], [1, 1], [-1, -1], [1, -1]])
    parts = {"train_data": X[:3], "test_data": X[3:], "train_target": Y[:3].T, "test_target": Y[3:].T}
    for content in ({"data": X, "target": Y.T}, {"X": sparse.csr_array(X), "Y": Y > 0}, parts):
        io.savemat(tmp_path / "a.mat", content)
        study = read_study(tmp_path / "a.mat")
        assert (study.X.tolist(), study.Y.tolist()) == (X.tolist(), (Y > 0).tolist())


def test_small_files_that_declare_huge_tables(tmp_path, write):
    io.savemat(
        tmp_path / "a.mat", {"X": sparse.csc_array((900_000, 9000)), "Y": sparse.csc_array((900_000, 2))}
    )
    attributes = "".join(f"@attribute a{number} numeric\n" for number in range(9000))
    for path in (tmp_path / "a.mat", write(f"@relation x\n{attributes}@data\n" + "{}\n" * 40_000, "a.arff")):
        with pytest.raises(InputError, match="too large"):
            read_table(path)


def save_xls(frame, path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for (row, column), cell in np.ndenumerate(np.array([list(frame), *frame.to_numpy().tolist()], object)):
        sheet.write(row, column, cell)
    book.save(path)


@pytest.mark.parametrize("suffix", ["sav", "dta", "mat", "arff", "rec", "xlsx", "xls"])
def test_truncated_and_garbled_files_never_give_a_traceback(tmp_path, write, suffix):
    rng, path = np.random.default_rng(0), tmp_path / f"a.{suffix}"
    frame = pd.DataFrame(rng.integers(0, 2, (30, 4)), columns=list("abst"))
    {
        "sav": lambda: pyreadstat.write_sav(frame, path),
        "dta": lambda: pyreadstat.write_dta(frame, path),
        "mat": lambda: io.savemat(path, {"X": np.eye(9), "Y": np.eye(9)}, do_compression=True),
        "arff": lambda: write(f"@relation x\n{ATTRIBUTES}" + "1,NO,0,1\n" * 9, path.name),
        "rec": lambda: write(rec_file(*random_rec(rng)), path.name),
        "xlsx": lambda: frame.to_excel(path, index=False),
        "xls": lambda: save_xls(frame, path),
    }[suffix]()
    content, refused = path.read_bytes(), 0
    for place in rng.integers(len(content), size=25):
        for broken in (content[:place], content[:place] + b"\x07\xff%" + content[place + 3 :]):
            try:
                inspect(write(broken, path.name))
            except InputError:
                refused += 1
    assert refused >= 10


@pytest.mark.parametrize(
    ("file", "options", "shape"),
    [
        ("mulan/yeast.arff", {}, (2417, 103, 14)),
        ("mulan/emotions.arff", {}, (593, 72, 6)),
        ("mulan/medical.arff", {}, (978, 1449, 45)),
        ("clinical/tuberculosis.csv", {"outcome": "default"}, (1234, 10, 1)),
        ("clinical/dlbcl.csv", {"outcome": "died", "na": ["albumin=888,999", "hb=88.8"]}, (1037, 10, 1)),
        ("formats/bromar.rec", {"outcome": "runok"}, (4027, 8, 1)),
        ("formats/electric.sav", {"outcome": "CHD"}, (240, 11, 1)),
    ],
)
def test_public_shapes(public_data, file, options, shape):
    study = read_study(public_data / file, **options)
    assert (*study.X.shape, len(study.labels)) == shape


def test_public_details(public_data):
    arff, mat = (read_study(public_data / f"chd49/CHD_49.{suffix}") for suffix in ("arff", "mat"))
    assert arff.in_canonical_order().fingerprint() == mat.in_canonical_order().fingerprint()
    assert arff.items == mat.items
    assert arff.Y.sum(axis=0).tolist() == [338, 174, 214, 16, 268, 422]
    assert sum(item.kind == "graded" for item in arff.items) == 7

    with pytest.raises(InputError, match=r"(?s)albumin \(888, 999\).*hb \(88.8\)"):
        read_study(public_data / "clinical/dlbcl.csv", outcome="died")
    lymphoma = read_study(
        public_data / "clinical/dlbcl_complete.csv", outcome="died", time="years", horizon=2
    )
    assert (lymphoma.Y.sum(), lymphoma.censored.sum()) == (173, 3)

    missing = {r.name: r.missing for r in inspect(public_data / "formats/bromar.rec").having("item")}
    assert (missing["km"], missing["age"], missing["dectime"]) == (407, 241, 471)
    missing = {r.name: r.missing for r in inspect(public_data / "formats/electric.sav").having("item")}
    assert missing["DAYOFWK"] == 130
