"""The columns of `--by`, whose answers are kept as text whatever their role."""

from tcm_diag.data.codebook import Codebook
from tcm_diag.data.decisions import LINKING
from tcm_diag.data.infer.context import Context
from tcm_diag.data.infer.items.blanks import Habit
from tcm_diag.data.infer.items.choose import infer_item
from tcm_diag.data.infer.items.spellings import spelled_for
from tcm_diag.data.infer.items.wordings import of_categories
from tcm_diag.data.infer.roles.choose import inferred_role
from tcm_diag.data.item import Item
from tcm_diag.problems import InputError


def subgroup_items(codebook: Codebook, context: Context) -> tuple[Item, ...]:
    coded = {codebook.headers.get(item.name, item.name): item for item in (*codebook.items, *codebook.labels)}
    items = []
    for column in context.headers.many(context.options.get("by"), "--by"):
        if column.name in coded:
            items.append(coded[column.name])
            continue
        found = inferred_role(column, context)
        if codebook.roles.get(column.name) in LINKING or (
            found and found.role in (*LINKING, "personal", "text")
        ):
            raise InputError(
                "Column {column} identifies patients. Choose another for --by.", column=column.name
            )
        answers, start = context.answers(column), len(context.decisions)
        if found and found.role == "date":
            items.append(spelled_for(of_categories(answers), answers))
        else:
            items.append(infer_item(column, context, Habit()))
        del context.decisions[start:]
    return tuple(items)
