"""The analysis of Xu et al. (2016): both rankings over 11 subset sizes, and each syndrome's items.

Their patients are not public. By default this runs on CHD_49, the same group's coronary heart disease data.
It shows the paper's protocol beside the nested one.
"""

import argparse
from pathlib import Path

from harness import public_data

from tcm_diag import evaluate, select


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", help="another study's file")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--out", type=Path, help="a folder for the reports")
    arguments = parser.parse_args()
    data = arguments.data or public_data() / "chd49/CHD_49.arff"
    results = {
        "items": select(data, method="rf,ig"),
        "sweep": evaluate(data, repeats=arguments.repeats, tune=True),
        "paper": evaluate(data, repeats=arguments.repeats, protocol="paper"),
    }
    for name, result in results.items():
        print(result, end="\n\n")
        if arguments.out:
            result.save(arguments.out / name, lang="en", force=True)


if __name__ == "__main__":
    main()
