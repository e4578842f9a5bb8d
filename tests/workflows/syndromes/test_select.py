import numpy as np
import pandas as pd
import pytest

from tcm_diag import Study, select
from tcm_diag.data.item import Item
from tcm_diag.selection.contrast import contrast


@pytest.mark.parametrize("kind", ["binary", "graded", "numeric"])
def test_direction_odds_ratio_and_shares_always_agree(kind):
    random = np.random.default_rng(0)
    for _ in range(400):
        y, levels = np.arange(150) < random.integers(2, 75), 2 if kind == "binary" else 4
        shares = random.dirichlet(np.full(levels, 0.4), 2)
        answers = np.where(y, *(random.choice(levels, 150, p=share) for share in shares)) ** 3.0
        found = contrast(Item("x", kind), answers, y)
        if not np.isnan(found.ratio):
            sign = "-0+".index(found.direction) - 1
            assert (
                sign
                == np.sign(np.log(found.ratio).round(9))
                == np.sign(found.with_label - found.without_label)
            )


def test_a_graded_item_is_cut_where_its_trend_lies():
    answers = np.repeat([0, 1, 3, 0, 1, 3], [5, 85, 10, 18, 12, 70]).astype(float)
    found = contrast(Item("x", "graded"), answers, np.arange(200) < 100)
    assert (found.direction, found.answer) == ("-", "> 1")
    assert found.ratio == pytest.approx((10 / 90) / (70 / 30))


def test_noise_beats_the_shuffles_as_often_as_is_stated():
    random = np.random.default_rng(0)
    study = Study.from_arrays(random.integers(2, size=(80, 12)), random.random((80, 300)) < 0.4)
    result = select(study, k=1, trees=25, resamples=3, jobs=1)
    assert "one syndrome in 4" in " ".join(result.methods)
    assert result.ranking["beats_shuffled"].mean() == pytest.approx(1 / 4, abs=0.07)


@pytest.mark.usefixtures("english_locale")
def test_many_rare_syndromes_are_counted_and_not_given_pages():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.integers(2, size=(200, 5)), columns=list("abcde"))
    labels = {f"s{n}": random.permutation(200) < (2 if n < 52 else n) for n in range(55)}
    result = select(table.assign(**labels), labels="last:55", method="ig", k=3, resamples=0)
    text = repr(result)
    assert text.index("s54 (54 cases)") < text.index("s52 (52 cases)")
    assert "not shown: 52" in text and "[s1 " not in text
    assert result.ranking["label"].nunique() == 55
