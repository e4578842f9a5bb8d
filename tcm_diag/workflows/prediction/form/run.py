"""A saved model as a page that diagnoses the next patient."""

from tcm_diag.language import default_language
from tcm_diag.messages import Message
from tcm_diag.models.file.archive import load_model
from tcm_diag.models.model import Model
from tcm_diag.report.files import replacing, require_suffix
from tcm_diag.workflows.command import Call, Written
from tcm_diag.workflows.prediction.form.page import form_html


def run(call: Call) -> Written:
    out = call["out"]
    if out is not None:
        require_suffix(out, ".html", ".htm")
    model = call["model"] if isinstance(call["model"], Model) else load_model(call["model"])
    page = form_html(model, call["lang"] or default_language(), call["title"], call["population"])
    if out is None:
        return Written(None, page, page)
    with replacing(out, call["force"], call.inputs) as scratch:
        scratch.write_bytes(page.encode("utf-8"))
    return Written(
        Message("Wrote {file}. Open it in any browser; it needs no network.", file=str(out)), None, page
    )
