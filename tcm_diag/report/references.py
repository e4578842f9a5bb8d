"""The works that methods paragraphs cite, and the two styles in which journals list them."""

from collections.abc import Iterator
from typing import NamedTuple

from tcm_diag.messages import Message


class Work(NamedTuple):
    authors: str  # such as "Zhang ML, Zhou ZH"; a long list may end in "et al"
    title: str
    source: str  # the journal, or the book that holds it
    year: int
    volume: str  # with its issue, such as "45(1)"
    pages: str
    publisher: str = ""  # of a book, such as "Cambridge, MA: MIT Press"
    chinese: str = ""  # the whole entry, for a work that Chinese journals cite in Chinese

    def vancouver(self) -> str:
        opening = f"{self.authors}. {self.title}{'' if self.title.endswith('?') else '.'}"
        if self.publisher:
            chapter = (f" In: {self.source}.", f" p. {self.pages}.") if self.source else ("", "")
            return f"{opening}{chapter[0]} {self.publisher}; {self.year}.{chapter[1]}"
        return f"{opening} {self.source}. {self.year};{self.volume}:{self.pages}."

    def gbt_7714(self) -> str:
        """By GB/T 7714-2015: three authors at most, with surnames in capitals."""
        if self.chinese:
            return self.chinese
        names = self.authors.split(", ")
        parts = (name.rpartition(" ") for name in names[:3])
        shown = [f"{surname.upper()} {' '.join(initials)}" for surname, _, initials in parts]
        authors = ", ".join(shown + ["et al"] * (len(names) > 3))
        if self.publisher:
            chapter = (f"//{self.source}", f": {self.pages}") if self.source else ("", "")
            return f"{authors}. {self.title}[M]{chapter[0]}. {self.publisher}, {self.year}{chapter[1]}."
        return f"{authors}. {self.title}[J]. {self.source}, {self.year}, {self.volume}: {self.pages}."


# Each key is what a Message lists in its `cites`.
# fmt: off
REFERENCES = {
    "Breiman 2001": Work("Breiman L", "Random forests", "Mach Learn", 2001, "45(1)", "5-32"),
    "Collins 2024": Work(
        "Collins GS, Moons KGM, Dhiman P, et al",
        "TRIPOD+AI statement: updated guidance for reporting clinical prediction models that use regression "
        "or machine learning methods", "BMJ", 2024, "385", "e078378"),
    "DeLong 1988": Work(
        "DeLong ER, DeLong DM, Clarke-Pearson DL",
        "Comparing the areas under two or more correlated receiver operating characteristic curves: a "
        "nonparametric approach", "Biometrics", 1988, "44(3)", "837-845"),
    "Firth 1993": Work(
        "Firth D", "Bias reduction of maximum likelihood estimates", "Biometrika", 1993, "80(1)", "27-38"),
    "Friedman 2010": Work(
        "Friedman J, Hastie T, Tibshirani R",
        "Regularization paths for generalized linear models via coordinate descent",
        "J Stat Softw", 2010, "33(1)", "1-22"),
    "Grambsch 1994": Work(
        "Grambsch PM, Therneau TM", "Proportional hazards tests and diagnostics based on weighted residuals",
        "Biometrika", 1994, "81(3)", "515-526"),
    "Harrell 1996": Work(
        "Harrell FE, Lee KL, Mark DB",
        "Multivariable prognostic models: issues in developing models, evaluating assumptions and adequacy, "
        "and measuring and reducing errors", "Stat Med", 1996, "15(4)", "361-387"),
    "Heinze 2002": Work(
        "Heinze G, Schemper M", "A solution to the problem of separation in logistic regression",
        "Stat Med", 2002, "21(16)", "2409-2419"),
    "Liu 2012": Work(
        "Liu GP, Yan JJ, Wang YQ, et al",
        "Application of multilabel learning using the relevant feature for each label in chronic gastritis "
        "syndrome diagnosis", "Evid Based Complement Alternat Med", 2012, "2012", "135387"),
    "Nadeau 2003": Work(
        "Nadeau C, Bengio Y", "Inference for the generalization error",
        "Mach Learn", 2003, "52(3)", "239-281"),
    "Platt 1999": Work(
        "Platt JC",
        "Probabilistic outputs for support vector machines and comparisons to regularized likelihood methods",
        "Advances in large margin classifiers", 1999, "", "61-74", "Cambridge, MA: MIT Press"),
    "van Houwelingen 1990": Work(
        "van Houwelingen JC, le Cessie S", "Predictive value of statistical models",
        "Stat Med", 1990, "9(11)", "1303-1325"),
    "White 2011": Work(
        "White IR, Royston P, Wood AM",
        "Multiple imputation using chained equations: issues and guidance for practice",
        "Stat Med", 2011, "30(4)", "377-399"),
    "Wang 2019": Work(
        "Wang Y, Li L, Dang C",
        "Calibrating classification probabilities with shape-restricted polynomial regression",
        "IEEE Trans Pattern Anal Mach Intell", 2019, "41(8)", "1813-1827"),
    "Xu 2016": Work(
        "Xu WF, Gu WJ, Liu GP, et al", "[In Chinese]", "Zhongguo Zhongyiyao Xinxi Zazhi",
        2016, "(8)", "18-23",
        chinese="徐玮斐, 顾巍杰, 刘国萍, 等. 中国中医药信息杂志, 2016(8): 18-23. "
        "DOI:10.3969/j.issn.1005-5304.2016.08.006."),
    "Zhang 2007": Work(
        "Zhang ML, Zhou ZH", "ML-KNN: a lazy learning approach to multi-label learning",
        "Pattern Recognit", 2007, "40(7)", "2038-2048"),
}
# fmt: on


def citations(text: object) -> Iterator[str]:
    """The keys that a message, or a list of them, cites: its parts' and then its own."""
    if isinstance(text, Message):
        yield from citations(list(text.values.values()))
        yield from text.values.get("cites", ())
    elif isinstance(text, list | tuple):
        for part in text:
            yield from citations(part)
