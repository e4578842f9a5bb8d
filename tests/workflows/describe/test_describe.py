import docx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import tcm_diag
from tcm_diag.problems import InputError
from tcm_diag.workflows.describe.differences import mean_test, rank_test


@pytest.fixture(scope="module")
def clinic():
    i = np.arange(120)
    table = pd.DataFrame(
        {
            "age": 40 + i * 37 % 31 + i % 3 * 2 + i * 7 % 10 / 10,
            "crp": np.exp(i * 53 % 41 / 9 + i % 3 / 4).round(),
            "grade": np.array(["none", "mild", "moderate", "severe"])[
                np.minimum((i * i % 7 + i % 3) // 2, 3)
            ],
            "cough": (i * 11 % 13 < 4 + 2 * (i % 2)).astype(int),
            "rare": np.isin(i, [0, 2, 4, 6, 8, 10, 11]).astype(int),
            "blood": np.array(["A", "B", "O"])[(i * i + i // 5) % 3],
            "two": np.array(["east", "west"])[i % 2],
            "three": np.array(["hill", "lake", "town"])[i % 3],
            "months": i * 29 % 47 + 1 + 6 * (i % 3),
            "死亡": (i * 5 % 7 < 4).astype(int),
        }
    )
    table.loc[[3, 8], "age"] = np.nan
    return table


def described(table, **options):
    return tcm_diag.describe(table, outcome="死亡", time="months", **options)


def word_text(result, folder, lang):
    result.save(folder, lang=lang)
    return "".join(docx.Document(folder / "report.docx").element.xpath("//w:t/text()"))


# R 4.2: t.test, oneway.test, wilcox.test, kruskal.test, chisq.test and fisher.test
@pytest.mark.parametrize(
    ("by", "item", "test", "statistic", "p"),
    [
        ("two", "age", "t", 0.02466819025, 0.9803620344),
        ("three", "age", "anova", 2.210357547, 0.1166092113),
        ("two", "crp", "mann-whitney", None, 0.9058949275),
        ("three", "crp", "kruskal-wallis", 2.068497589, 0.3554933293),
        ("two", "grade", "mann-whitney", None, 0.9911213173),
        ("three", "grade", "kruskal-wallis", 23.95492615, 6.28425616e-06),
        ("two", "cough", "chi-square", 2.256169213, 0.1330829061),
        ("three", "cough", "chi-square", 0.0705052879, 0.9653614927),
        ("two", "rare", "yates", 2.427307206, 0.1192375689),
        ("three", "rare", "fisher", None, 1),
        ("three", "blood", "chi-square", 7.2, 0.1256891233),
    ],
)
def test_each_item_gets_the_fitting_test_as_in_r(clinic, by, item, test, statistic, p):
    row = described(clinic, by=by).characteristics.query("item == @item").iloc[0]
    assert (row["test"], row["p"]) == (test, pytest.approx(p, rel=1e-7))
    assert statistic is None or row["statistic"] == pytest.approx(statistic, rel=1e-7)


def test_a_small_sample_without_ties_has_the_exact_p_as_in_r():
    first = np.isin([1, 2, 3, 4, 7, 8, 9, 10, 11, 12, 15, 300, 900], [1, 2, 4, 7, 9, 300])
    assert rank_test(np.column_stack([first, ~first]).astype(int)).p == pytest.approx(0.1375291375)


@pytest.mark.parametrize("seed", range(10))
def test_tests_from_counts_equal_scipys_from_answers(seed):
    random = np.random.default_rng(seed)
    values, counts = np.sort(random.normal(size=7)), random.integers(1, 9, size=(7, 4))
    groups = [np.repeat(values, column) for column in counts.T]
    assert rank_test(counts).p == pytest.approx(stats.kruskal(*groups).pvalue)
    assert rank_test(counts[:, :2]).p == pytest.approx(stats.mannwhitneyu(*groups[:2]).pvalue)
    assert mean_test(values, counts[:, :2]).p == pytest.approx(
        stats.ttest_ind(*groups[:2], equal_var=False)[1]
    )


def test_cells_are_of_the_answers_given(clinic):
    table = described(clinic, by="two").characteristics.groupby(["item", "group"]).last()
    assert table.loc[("age", "Total"), ["value", "n", "missing"]].values.tolist() == ["57.38 ± 9.29", 118, 2]
    assert table.loc[("crp", "east"), "value"] == "12.00 (4.00, 35.25)"
    assert table.loc[("rare", "east"), "value"] == "6 (10.0)"
    assert "two" not in table.index


def test_follow_up_is_whole_and_as_in_r(clinic):
    result = described(clinic, by="three", horizon=24)
    total = result.follow_up.iloc[0]
    assert total[["follow_up_q1", "follow_up", "follow_up_q3"]].tolist() == [30, 47, 54]
    risk = 1 - total[["risk", "risk_high", "risk_low"]].to_numpy(float)
    assert risk == pytest.approx([0.75384792, 0.67558058, 0.84118269])
    assert total[["statistic", "p"]].tolist() == pytest.approx([7.77045923939, 0.02054311112])
    drawn = [text.get_text() for text in result.plot("survival").axes[0].texts]
    at_20 = (clinic["months"] >= 20).groupby(clinic["three"]).sum()
    assert all(str(count) in drawn for count in at_20)


def test_the_censored_are_no_survivors_and_groups_go_by_their_names(clinic, tmp_path):
    result = described(clinic, horizon=24)
    died, followed = clinic["死亡"] == 1, clinic["months"]
    sizes = [(died & (followed <= 24)).sum(), (~died & (followed < 24)).sum()]
    assert result.groups.set_index("role")["patients"][["event", "censored"]].tolist() == sizes
    text = word_text(result, tmp_path, "zh")
    assert all(
        word in text for word in (f"死亡组（n={sizes[0]}）", "存活组", "变量", "取值", "缺失值", "24 个月")
    )


def test_overlapping_syndromes_are_each_compared_with_the_rest():
    cohort = tcm_diag.simulate(200)
    result = tcm_diag.describe(cohort)
    counts = cohort[list(result.labels["label"])].sum()
    assert result.labels["cases"].tolist() == counts.tolist() == sorted(counts, reverse=True)
    assert result.combinations["patients"].sum() == (cohort[counts.index].sum(axis=1) > 1).sum()
    row = result.characteristics.query("item == '苔黄' and group == '脾胃湿热'").iloc[-1]
    table = pd.crosstab(cohort["苔黄"], cohort["脾胃湿热"])
    assert row["p"] == pytest.approx(stats.chi2_contingency(table, correction=False).pvalue)
    assert (row["n"], row["rest"].split()[0]) == (table.iloc[1, 1], str(table.iloc[1, 0]))


def test_exclusive_syndromes_get_one_test(clinic):
    table = tcm_diag.describe(clinic[["age", "grade", "cough", "three"]], labels="three").characteristics
    assert table.query("item == 'grade'")["statistic"].unique() == pytest.approx([23.95492615])


def test_a_patient_counts_once_whatever_the_order_of_the_visits(clinic):
    visits = pd.concat([clinic.assign(id=clinic.index + 1000, age=clinic["age"] + year) for year in range(3)])
    result, shuffled = described(visits), described(visits.sample(frac=1, random_state=0))
    assert result.groups["patients"].tolist()[:2] == [120, clinic["死亡"].sum()]
    pd.testing.assert_frame_equal(result.characteristics, shuffled.characteristics)


def test_a_group_may_be_called_total_and_a_measurement_makes_no_groups(clinic):
    result = described(clinic.replace({"east": "Total"}), by="two")
    assert result.groups["patients"].tolist() == [120, 60, 60]
    assert "(n=60)" in repr(result).replace("（", "(").replace("）", ")")
    with pytest.raises(InputError, match="too many"):
        described(clinic, by="age")


def test_cells_below_a_limit_are_printed_as_such_and_ranked():
    values = ["<5"] * 24 + [f"{5.3 + number * 0.4:.1f}" for number in range(37)]
    table = pd.DataFrame({"crp": values, "ward": np.resize(["east", "west"], 61)})
    row = tcm_diag.describe(table, by="ward").characteristics.iloc[0]
    assert (row["value"], row["test"], row["missing"]) == ("7.70 (<5, 13.70)", "mann-whitney", 0)


def test_a_file_needs_no_syndrome_or_outcome(clinic):
    result = tcm_diag.describe(clinic[["age", "crp", "blood"]])
    assert result.groups["group"].tolist() == ["Total"]
    assert "57.38 ± 9.29" in repr(result)


def test_a_scales_answers_are_in_the_readers_language(tmp_path):
    text = word_text(tcm_diag.describe(tcm_diag.simulate(60)), tmp_path, "en")
    assert "Female" in text and "女" not in text


def test_bands_of_a_number_are_compared_as_categories(clinic):
    bands = pd.cut(clinic["age"], [0, 50, 60, 99], labels=["≤50", "51～60", ">60"]).astype(object)
    table = tcm_diag.describe(clinic[["two"]].assign(band=bands), by="two").characteristics
    expected = stats.chi2_contingency(pd.crosstab(bands, clinic["two"])).pvalue
    assert table["p"].unique() == pytest.approx([expected])
