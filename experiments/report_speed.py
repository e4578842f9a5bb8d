"""What `--out` adds to `tcm-diag evaluate` in time and in bytes, and how fast long results print."""

import argparse
import contextlib
import io
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import TCM_DIAG, best_time, print_table, run_process

import tcm_diag
from tcm_diag.report import terminal


def report_rows(trees: int, repeats: int) -> Iterator[dict[str, object]]:
    evaluate = [*TCM_DIAG, "evaluate", "--trees", trees]
    run_process(evaluate)  # compiles the kernels
    alone = min(run_process(evaluate).seconds for _ in range(repeats))
    for lang in ("en", "zh"):
        with tempfile.TemporaryDirectory() as folder:
            command = [*evaluate, "--lang", lang, "--out", folder, "--force"]
            saved = min(run_process(command) for _ in range(repeats))
            sizes = {path.name: path.stat().st_size / 1e6 for path in Path(folder).iterdir()}
        yield {
            "language": lang,
            "evaluate, s": alone,
            "with --out, s": saved.seconds,
            "added, s": saved.seconds - alone,
            "peak, MB": saved.peak_mb,
            "report.html, MB": sizes["report.html"],
            "folder, MB": sum(sizes.values()),
        }


def printing_rows(patients: int, repeats: int) -> Iterator[dict[str, object]]:
    model = tcm_diag.fit(model="real", method="ig").model
    result = tcm_diag.predict(model, tcm_diag.simulate(patients=patients))
    for shape in ("table", "json", "csv"):
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            seconds = best_time(partial(terminal.show, result.wording("en"), result.layout, shape), repeats)
        yield {"format": shape, "predictions": len(result.predictions), "seconds": seconds}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trees", type=int, default=500)
    parser.add_argument("--patients", type=int, default=100_000, help="whose predictions are printed")
    parser.add_argument("--repeats", type=int, default=3)
    flags = parser.parse_args()
    print_table(report_rows(flags.trees, flags.repeats))
    print_table(printing_rows(flags.patients, flags.repeats))


if __name__ == "__main__":
    main()
