"""The works that methods paragraphs cite."""

from collections.abc import Iterable, Iterator

from tcm_diag.messages import Message

# Each key is what a Message lists in its `cites`.
REFERENCES = {
    "Breiman 2001": "Breiman L. Random forests. Machine Learning. 2001;45(1):5–32.",
    "DeLong 1988": "DeLong ER, DeLong DM, Clarke-Pearson DL. Comparing the areas under two or more "
    "correlated receiver operating characteristic curves: a nonparametric approach. "
    "Biometrics. 1988;44(3):837–845.",
    "Firth 1993": "Firth D. Bias reduction of maximum likelihood estimates. Biometrika. 1993;80(1):27–38.",
    "Grambsch 1994": "Grambsch PM, Therneau TM. Proportional hazards tests and diagnostics based on "
    "weighted residuals. Biometrika. 1994;81(3):515–526.",
    "Harrell 1996": "Harrell FE, Lee KL, Mark DB. Multivariable prognostic models: issues in developing "
    "models, evaluating assumptions and adequacy, and measuring and reducing errors. "
    "Statistics in Medicine. 1996;15(4):361–387.",
    "Liu 2012": "Liu GP, Yan JJ, Wang YQ, et al. Application of multilabel learning using the relevant "
    "feature for each label in chronic gastritis syndrome diagnosis. Evidence-Based Complementary and "
    "Alternative Medicine. 2012;2012:135387. doi:10.1155/2012/135387.",
    "Nadeau 2003": "Nadeau C, Bengio Y. Inference for the generalization error. "
    "Machine Learning. 2003;52(3):239–281.",
    "Platt 1999": "Platt JC. Probabilistic outputs for support vector machines and comparisons to "
    "regularized likelihood methods. In: Advances in Large Margin Classifiers. MIT Press; 1999:61–74.",
    "Wang 2019": "Wang Y, Li L, Dang C. Calibrating classification probabilities with shape-restricted "
    "polynomial regression. IEEE Transactions on Pattern Analysis and Machine Intelligence. "
    "2019;41(8):1813–1827.",
    "Xu 2016": "Xu WF, Gu WJ, Liu GP, et al. Zhongguo Zhongyiyao Xinxi Zazhi. 2016;(8):18–23. "
    "In Chinese. doi:10.3969/j.issn.1005-5304.2016.08.006.",
    "Zhang 2007": "Zhang ML, Zhou ZH. ML-KNN: a lazy learning approach to multi-label learning. "
    "Pattern Recognition. 2007;40(7):2038–2048.",
}


def cited_in(sentences: Iterable[str]) -> list[str]:
    """The entries that the sentences cite, by author."""
    return [REFERENCES[key] for key in sorted(set(citations(list(sentences))))]


def citations(text: object) -> Iterator[str]:
    """The keys that a message, or a list of them, cites: its parts' and then its own."""
    if isinstance(text, Message):
        yield from citations(list(text.values.values()))
        yield from text.values.get("cites", ())
    elif isinstance(text, list | tuple):
        for part in text:
            yield from citations(part)
