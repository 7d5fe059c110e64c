"""Times every feature through every interface, beside the peers and the budgets. It needs Linux."""

import argparse
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks import install, tables
from benchmarks.measure import Timer
from benchmarks.peers import PEERS
from benchmarks.suite import PARTS, Suite

SIZES = [10, 1000, 10000]
STATES = ["warm", "cold"]


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument(
        "--sizes", type=int, nargs="+", default=SIZES, metavar="N", help="documents and issues"
    )
    parser.add_argument("--only", nargs="+", default=[], metavar="TEXT", help="cases whose name holds this")
    parser.add_argument("--cache", nargs="+", choices=STATES, default=STATES)
    parser.add_argument("--runs", type=int, default=15, help="for a case with a budget")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cpu", action="store_true", help="processor time, which is steadier under load")
    parser.add_argument("--dev", action="store_true", help="time this venv's warmstart, and build no wheel")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the repositories in this new folder")
    parser.add_argument("--write", action="store_true", help="put the tables into docs/performance.md")
    args = parser.parse_args()
    if min(args.sizes) < 10 or args.runs < 1:
        parser.error("the smallest size is 10, and a case needs a run")
    if args.keep and args.keep.exists():
        parser.error(f"{args.keep} exists already")
    if args.write and (args.only or args.dev or args.sizes != SIZES or args.cache != STATES):
        parser.error("--write takes no --only, --sizes, --cache or --dev")
    return args


def main() -> None:
    args, started = parse(), time.monotonic()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = (args.keep or Path(temporary)).resolve()
        scratch.mkdir(parents=True, exist_ok=True)
        programs = Path(sys.executable).parent if args.dev else install.warmstart(scratch)
        timer = Timer(scratch, programs / "python", args.runs, by_processor=args.cpu)
        suite = Suite(timer, scratch, programs, args)
        for part in args.parts:
            getattr(suite, part)()
            print(f"-- {part} done, {time.monotonic() - started:.0f} s from the start", flush=True)
        timer.close()
    if failed := [name for part, name, _ in suite.failures if part not in PEERS]:
        sys.exit(f"Wrong answers, so nothing was written: {', '.join(failed)}")
    if args.write:
        tables.write(suite, args.parts)


if __name__ == "__main__":
    main()
