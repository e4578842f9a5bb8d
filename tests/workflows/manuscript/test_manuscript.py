import pickle
import re
import zipfile

import docx
import numpy as np
import pandas as pd
import pytest

import tcm_diag
from tcm_diag.messages import Message
from tcm_diag.report.blocks import Heading, NumberedFigure, NumberedTable, Paragraph

NUMBER = re.compile(r"(?<![A-Za-z\d.])-?\d+(?:\.\d+)?")
LEVELS = {0.05, 95}  # of tests and of intervals
LANGUAGES = {"syndromes": "zh", "cox": "en", "logistic": "zh"}


@pytest.fixture(scope="module")
def documents(papers):
    return {kind: paper.layout.document(paper.wording(LANGUAGES[kind])) for kind, paper in papers.items()}


def numbers_in(text):
    return set(map(float, NUMBER.findall(text)))


def text_of(block):
    if isinstance(block, NumberedFigure):
        return " ".join([block.note, *re.findall(r">([^<]*)</text>", block.svg)])
    table = block.table
    cells = [cell for heading, rows in table.groups for row in rows for cell in (heading, *row)]
    return " ".join([*table.headings, *cells, *table.notes])


def results_paragraphs(document):
    starts = [
        n
        for n, block in enumerate(document.blocks)
        if isinstance(block, Heading) and block.number in "23" and block.number
    ]
    return [
        block
        for block in document.blocks[starts[0] : starts[-1]]
        if block.kind == "paragraph" and block.role == "body"
    ]


def links_of(paragraph):
    return [span.anchor for span in paragraph.spans if span.kind == "link"]


def assert_numbers_are_shown(paper, document):
    """Returns how many numbers were checked."""
    shown, checked = {block.label.anchor: block for block in (*document.tables, *document.figures)}, 0
    for paragraph in results_paragraphs(document):
        blocks = [shown[anchor] for anchor in links_of(paragraph)]
        printed = numbers_in(" ".join(map(text_of, blocks)))
        if any(isinstance(block, NumberedFigure) and block.name == "decision" for block in blocks):
            printed |= set(paper["decision"]["threshold"])  # points of the curve
        said = numbers_in(" ".join(span.text for span in paragraph.spans if span.kind == "text"))
        assert blocks and said - LEVELS <= printed, paragraph.text
        checked += len(said)
    return checked


def test_every_number_in_a_results_paragraph_is_in_its_table(papers, documents):
    for kind, document in documents.items():
        assert assert_numbers_are_shown(papers[kind], document) > 30


def test_every_table_and_figure_has_its_paragraph_and_they_come_in_order(documents):
    for document in documents.values():
        cited = list(dict.fromkeys(link for text in results_paragraphs(document) for link in links_of(text)))
        blocks = [block for block in document.blocks if isinstance(block, NumberedTable | NumberedFigure)]
        assert sorted(cited) == sorted(
            block.label.anchor for block in blocks[:-1]
        )  # the last is the checklist
        for series in ("Table", "TableS", "Figure", "FigureS"):
            numbers = [int(link[len(series) :]) for link in cited if re.fullmatch(rf"{series}\d+", link)]
            assert numbers == list(range(1, len(numbers) + 1))


def test_the_paper_has_no_flags_code_run_times_or_raw_figures(documents):
    for document in documents.values():
        end = max(
            n for n, block in enumerate(document.blocks) if isinstance(block, Heading) and block.new_page
        )
        text = " ".join(
            block.text if isinstance(block, Paragraph | Heading) else getattr(block, "caption", "")
            for block in document.blocks[:end]
        )
        text += " ".join(map(text_of, document.tables))
        assert not re.findall(
            r"--[a-z]|`|\de[+-]\d|\bnan\b|<NA>|None\b(?! of)|[Ss]econds|秒|未校准|打乱|高估值", text
        )


def test_the_checklist_has_every_item_and_says_where(documents):
    rows = {row[0]: row for _, part in documents["cox"].tables[-1].table.groups for row in part}
    assert len(rows) == 52
    assert {int(re.match(r"\d+", number)[0]) for number in rows} == set(range(1, 28))
    assert rows["17"][2] == "For the author to supply"
    assert "Table" in rows["22"][3]
    headings = [
        f"{block.number} {block.text}".strip() for block in documents["cox"].blocks if block.kind == "heading"
    ]
    assert all(row[3] in ("–", "Title") or any(map(row[3].startswith, headings)) for row in rows.values())


def test_the_folder_is_whole_and_names_no_patient(papers, syndrome_table, tmp_path):
    pickle.loads(pickle.dumps(papers["syndromes"])).save(tmp_path, lang="en")
    files = {path.name for path in tmp_path.iterdir()}
    assert {
        "report.docx",
        "report.html",
        "tables.xlsx",
        "model.tcm",
        "form.html",
        "codebook.toml",
        "flow.png",
    } <= files
    for path in tmp_path.iterdir():
        contents = [path.read_bytes()]
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as parts:
                contents = list(map(parts.read, parts.namelist()))
        assert not any(word.encode() in content for word in ("SECRET", "欧阳") for content in contents), path
    gaps = docx.Document(tmp_path / "report.docx").element.xpath(
        "//w:r[w:rPr/w:rStyle/@w:val='Gap']/w:t/text()"
    )
    assert any("ethics" in gap for gap in gaps)
    assert tcm_diag.load_model(tmp_path / "model.tcm").predict_proba(syndrome_table).shape == (180, 3)


def test_it_computes_nothing_of_its_own(papers, outcome_table):
    alone = tcm_diag.crossval(outcome_table.dropna(), outcome="died", exclude="years", folds=3, jobs=1)
    assert papers["logistic"].labels["auc"].tolist() == alone.labels["auc"].tolist()


def test_progress_only_rises_and_ends_at_the_total(outcome_table, write):
    seen = []
    write(outcome_table.dropna(), outcome="died", exclude="years", progress=lambda *done: seen.append(done))
    assert seen == sorted(seen) and len(set(seen)) > 5
    assert seen[-1] == (100, 100)


def awkward_study(kind):
    random = np.random.default_rng(0)
    if kind == "no signal":
        table = pd.DataFrame(np.resize([[0, 0], [0, 1], [1, 0], [1, 1]], (80, 2)), columns=["咳嗽", "发热"])
        return table.assign(复发=np.repeat([0, 1], 40)), {"outcome": "复发"}
    if kind == "visits":
        table = pd.DataFrame(
            {"id": np.repeat(np.arange(1001, 1061), 3), "age": random.normal(60, 9, 180).round(1)}
        )
        table["结局"] = np.where(table.groupby("id")["age"].transform("mean") > 62, "死亡", "存活")
        return table.assign(cough=random.integers(2, size=180)), {"outcome": "结局", "positive": "死亡"}
    count = 1 if kind == "one syndrome" else 50
    answers = random.integers(2, size=(200, 6))
    cases = random.random((200, count)) < (0.1 + answers[:, :1]) / (2 + np.arange(count) ** 1.5)
    cases[0] = True
    table = pd.DataFrame(np.hstack([answers, cases]), columns=[*"abcdef", *(f"证{n}" for n in range(count))])
    return table, {"labels": f"last:{count}", "models": "prevalence", "k": 3}


@pytest.mark.parametrize(
    ("kind", "said"),
    [
        ("no signal", "无变量进入模型"),
        ("visits", "患者 60 例（就诊记录 180 条）。其中死亡组"),
        ("one syndrome", "待诊断的证候为"),
        ("fifty syndromes", "以上范围不含例数较少的证候"),
    ],
)
def test_an_awkward_study_still_gets_a_true_paper(write, kind, said):
    table, options = awkward_study(kind)
    paper = write(table, **options)
    document = paper.layout.document(paper.wording("zh"))
    assert said in "".join(block.text for block in document.blocks if block.kind == "paragraph")
    assert_numbers_are_shown(paper, document)
    assert len(document.figures) < 12
    assert max(sum(len(rows) for _, rows in block.table.groups) for block in document.tables) < 60


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_a_saved_report_calls_flags_and_commands_by_their_titles(syndrome_table, tmp_path, lang):
    result = tcm_diag.fit(syndrome_table, model="real", k=99, trees=5, jobs=1)
    result.notes.append(
        Message("No column of {file} is left as an item. `tcm-diag check` shows how each was read.", file="f")
    )
    assert all(typed in " ".join(result.notes) for typed in ("--model points", "`tcm-diag check`"))
    result.save(tmp_path / "report", lang=lang)
    notes = " ".join(re.findall("<li>(.*?)</li>", (tmp_path / "report/report.html").read_text("utf-8")))
    assert {"en": "“Points scale”", "zh": "的“积分量表”。"}[lang] in notes
    assert "--" not in notes and "`" not in notes


def test_a_syndrome_of_one_patient_is_only_counted_and_titles_differ(syndrome_table, write, tmp_path):
    table = syndrome_table.assign(瘀血阻络=np.arange(len(syndrome_table)) == 0)
    write(table, labels=["脾胃湿热", "脾胃气虚", "瘀血阻络"], models="prevalence").save(
        tmp_path / "p", lang="zh"
    )
    paragraphs = [paragraph.text for paragraph in docx.Document(tmp_path / "p/report.docx").paragraphs]
    assert not [text for text in paragraphs if "瘀血阻络" in text and re.search("AUC 为|排名靠前", text)]
    titles = [found[1] for text in paragraphs if (found := re.fullmatch(r"附?表\s?\d+\s+(.+)", text))]
    assert len(set(titles)) == len(titles) > 8


def test_prose_names_a_categorys_answer_and_the_set_that_it_describes(syndrome_table, write, tmp_path):
    others = np.resize(["淡白", "紫"], len(syndrome_table))
    table = syndrome_table.assign(舌象=np.where(syndrome_table["脾胃湿热"], "红", others))
    write(table, models="prevalence", test="医院=南院").save(tmp_path / "p", lang="zh")
    text = "".join(paragraph.text for paragraph in docx.Document(tmp_path / "p/report.docx").paragraphs)
    assert "条目为舌象 = 红" in text and "训练集患者中，" in text and "全部患者中" not in text
