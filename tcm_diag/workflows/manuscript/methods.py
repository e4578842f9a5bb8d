"""A manuscript's methods: what the workflows did, and marked gaps for what only the author knows."""

from collections.abc import Collection

from tcm_diag.durations import time_unit
from tcm_diag.messages import Message
from tcm_diag.report.document import Gap
from tcm_diag.workflows.manuscript.paper import Paper

_LIBRARIES = {"numpy": "NumPy", "scipy": "SciPy"}


def write_methods(paper: Paper) -> None:
    paper.section("methods", Message("Patients and methods"), level=1)
    _design(paper)
    paper.section("statistics", Message("Statistical analysis"))
    said: set[str] = set()

    def new_in(name: str, but: Collection[str] = ()) -> list[Message]:
        """A part's methods, without what an earlier paragraph has said."""
        methods = paper.parts[name].result.methods if name in paper.parts else []
        new = [sentence for sentence in methods if sentence not in said and sentence not in but]
        said.update(new)
        return new

    paper.section("description_methods", Message("Description"), level=3)
    paper.write(*new_in("describe"), *new_in("sets"))
    unbalanced = Message("No patients were added or removed to balance the classes.")
    if paper.words.is_of_one_outcome:
        paper.section("model_methods", level=3)
        paper.write(*new_in("screen"))
        paper.write(*new_in("fit"), unbalanced)
        paper.section("validation_methods", level=3)
        paper.write(*new_in("crossval"))
    else:
        paper.section("ranking_methods", Message("Ranking the symptoms"), level=3)
        paper.write(*new_in("select"))
        paper.section("comparison_methods", Message("REAL, and the models compared"), level=3)
        paper.write(Message("For REAL, a second ranking was set beside that one."), *new_in("evaluate"))
        same_folds = Message("Several models were then compared on the same folds.")
        paper.write(same_folds, *new_in("compare", but=paper.parts["fit"].result.methods))
        paper.section("model_methods", Message("Building and validating the model"), level=3)
        paper.write(*new_in("fit"), unbalanced)
        paper.places["validation_methods"] = paper.places["model_methods"]
    paper.write(*new_in("predict"))
    paper.section("software", level=3)
    paper.write(*_software(paper))


def _design(paper: Paper) -> None:
    known, outcome = paper.result.sections, paper.result.outcome
    paper.section("patients")
    paper.write(
        Gap(Message("the design; where and when patients were recruited, and why these data were used")),
        Gap(Message("the criteria for the disease, for inclusion and for exclusion; any treatment given")),
        Gap(Message("the ethics committee, its approval number, and how consent was taken")),
    )
    if paper.words.is_of_one_outcome:
        paper.section("outcome", Message("Outcome"))
        gaps = [
            Gap(Message("how the outcome was defined, who judged it, and whether they knew the predictors"))
        ]
        if outcome.horizon is not None and not time_unit(outcome.time_column):
            gaps.insert(0, Gap(Message("the unit of the follow-up time")))
        paper.write(*known["outcome"], *gaps)
        paper.section("items")
    else:
        paper.section("outcome", Message("Diagnosis of the syndromes"))
        wanted = Message(
            "the diagnostic standard; who diagnosed, their experience, and how they settled disagreement"
        )
        paper.write(*known["outcome"], Gap(wanted))
        paper.section("items", Message("The questionnaire"))
    wanted = Message(
        "why these were chosen; how, when and by whom they were recorded; how the data were checked"
    )
    paper.write(*known["items"], Gap(wanted))
    if known["assumed"]:
        readings = paper.words.paragraph(known["assumed"])
        paper.write(
            Gap(
                Message("check these readings of your file, and describe them. {readings}", readings=readings)
            )
        )
    paper.section("size")
    paper.write(*known["size"], Gap(Message("how this size was arrived at, with any calculation")))
    if known["held_out"]:
        paper.section("held_out")
        wanted = Message("any difference between the two sets in setting, dates, eligibility or definitions")
        paper.write(*known["held_out"], Gap(wanted))


def _software(paper: Paper) -> tuple[Message, ...]:
    run = paper.result.run
    versions = run["versions"]
    libraries = [
        f"Python {versions['python']}",
        *(f"{name} {versions[key]}" for key, name in _LIBRARIES.items()),
    ]
    return (
        Message(
            "The analyses were run with tcm-diag {version} ({libraries}), with the random seed {seed}.",
            version=versions["tcm-diag"],
            libraries=libraries,
            seed=run["settings"]["seed"],
        ),
        Message("The report was laid out by the TRIPOD+AI statement.", cites=["Collins 2024"]),
    )
