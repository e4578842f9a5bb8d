"""The items of TRIPOD+AI by number, each with our own name for its topic, and where it is answered."""

from collections.abc import Collection

import pandas as pd

from tcm_diag.messages import Message

STATUSES = {
    "answered": Message("Answered"),
    "partly": Message("In part; the author completes it"),
    "author": Message("For the author to supply"),
    "inapplicable": Message("Does not apply"),
}
SECTIONS = {
    "title": Message("Title"),
    "abstract": Message("Abstract"),
    "background": Message("Background"),
    "patients": Message("Design and patients"),
    "outcome": Message("Outcome or diagnosis"),
    "items": Message("Candidate predictors"),
    "size": Message("Sample size"),
    "held_out": Message("Validation set"),
    "model_methods": Message("Building the model"),
    "validation_methods": Message("Validating the model"),
    "software": Message("Software"),
    "description": Message("The patients"),
    "sets": Message("The two sets compared"),
    "model": Message("The model"),
    "validation": Message("How well the model did"),
    "subgroups": Message("Subgroups"),
    "discussion": Message("Discussion"),
    "declarations": Message("Declarations"),
}
# (number, topic, section, status)
_ITEMS = (
    ("1", Message("Title"), "title", "partly"),
    ("2", Message("Abstract"), "abstract", "partly"),
    ("3a", Message("Clinical context, and earlier models"), "background", "author"),
    ("3b", Message("Whom the model is for, and who would use it"), "background", "author"),
    ("3c", Message("Known inequalities in health"), "background", "author"),
    ("4", Message("Aims"), "background", "author"),
    ("5a", Message("Where the data came from"), "patients", "author"),
    ("5b", Message("When they were collected"), "patients", "author"),
    ("6a", Message("Setting and centres"), "patients", "author"),
    ("6b", Message("Who was eligible"), "patients", "author"),
    ("6c", Message("Treatments given"), "patients", "author"),
    ("7", Message("Cleaning and checking the data"), "items", "partly"),
    ("8a", Message("What is predicted, and by when"), "outcome", "partly"),
    ("8b", Message("Who judged the outcome"), "outcome", "author"),
    ("8c", Message("Whether they were blinded"), "outcome", "author"),
    ("9a", Message("How candidate predictors were chosen"), "items", "partly"),
    ("9b", Message("How and when they were measured"), "items", "author"),
    ("9c", Message("Who measured them"), "items", "author"),
    ("10", Message("Why this many patients"), "size", "partly"),
    ("11", Message("Missing values"), "items", "answered"),
    ("12a", Message("Which patients served which step"), "validation_methods", "answered"),
    ("12b", Message("The form in which predictors entered"), "model_methods", "answered"),
    ("12c", Message("The model, its building and its internal validation"), "model_methods", "answered"),
    ("12d", Message("Differences between centres"), "subgroups", "partly"),
    ("12e", Message("Measures of performance"), "validation_methods", "answered"),
    ("12f", Message("Updating the model"), "", "inapplicable"),
    ("12g", Message("How validation patients were scored"), "held_out", "answered"),
    ("13", Message("Unequal classes"), "model_methods", "answered"),
    ("14", Message("Fairness across groups"), "subgroups", "partly"),
    ("15", Message("What the model gives, and its threshold"), "model", "answered"),
    ("16", Message("How the two sets' sources differ"), "held_out", "author"),
    ("17", Message("Ethics and consent"), "patients", "author"),
    ("18a", Message("Funding"), "declarations", "author"),
    ("18b", Message("Competing interests"), "declarations", "author"),
    ("18c", Message("The study's protocol"), "declarations", "author"),
    ("18d", Message("Registration"), "declarations", "author"),
    ("18e", Message("Access to the data"), "declarations", "author"),
    ("18f", Message("Access to the code"), "software", "partly"),
    ("19", Message("Involvement of patients and the public"), "declarations", "author"),
    ("20a", Message("Flow of patients"), "description", "answered"),
    ("20b", Message("Who the patients were"), "description", "answered"),
    ("20c", Message("The two sets compared"), "sets", "answered"),
    ("21", Message("Patients and events in each analysis"), "description", "answered"),
    ("22", Message("The model in full"), "model", "answered"),
    ("23a", Message("Performance, with intervals"), "validation", "answered"),
    ("23b", Message("Performance by centre"), "subgroups", "partly"),
    ("24", Message("Results of updating"), "", "inapplicable"),
    ("25", Message("What the results mean"), "discussion", "author"),
    ("26", Message("Limitations"), "discussion", "author"),
    ("27a", Message("Poor or missing answers in use"), "discussion", "author"),
    ("27b", Message("What a user must do and know"), "discussion", "author"),
    ("27c", Message("Further research"), "discussion", "author"),
)
TOPICS = {str(topic): topic for _, topic, _, _ in _ITEMS}
_OF_A_TEST_SET = ("held_out", "sets")


def checklist(absent: Collection[str]) -> pd.DataFrame:
    """A row an item. `absent` names the sections that this manuscript lacks."""
    rows = []
    for number, topic, section, status in _ITEMS:
        if section in absent:
            section, status = "", "inapplicable" if section in _OF_A_TEST_SET else "author"
        rows.append((number, str(topic), section or None, status))
    return pd.DataFrame(rows, columns=["number", "topic", "section", "status"])
