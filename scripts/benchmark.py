"""Times warmstart on generated repositories, and prints each figure beside its budget."""

import argparse
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks import hooks
from benchmarks.corpus import Corpus
from benchmarks.measure import measure
from tests.project import Project, clean_environment


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10, 1000, 10000])
    parser.add_argument("--only", default="", help="time only the cases whose name holds this")
    parser.add_argument("--runs", type=int, default=15)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--cpu", action="store_true", help="processor time, which is steadier on a busy machine"
    )
    args = parser.parse_args()
    for size in args.sizes:
        with tempfile.TemporaryDirectory() as scratch:
            project = Project.create(Path(scratch, "repo"), clean_environment(Path(scratch, "home")))
            print(f"\n{size:,} documents and issues")
            for case in hooks.cases(Corpus(project, size, args.seed)):
                if args.only in case.name:
                    result = measure(project, case, args.runs, cpu=args.cpu)
                    budget = case.large_budget if size > 1000 else case.budget
                    verdict = f"budget {budget}{' OVER' if result.ratio > budget else ''}" if budget else ""
                    print(
                        f"{case.name:48}{result.seconds * 1000:8.1f} ms{result.ratio:7.1f} B  {verdict}",
                        flush=True,
                    )


if __name__ == "__main__":
    main()
