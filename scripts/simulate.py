"""Simulates a long-lived repository, and prints how large its memory has grown.

Scripted sessions run the real commands and the installed Claude Code hooks. No model takes part.
"""

import argparse
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.project import Project, clean_environment
from tests.stress.simulation import Simulation

COLUMNS = ("Sessions", "Open tasks", "Brief", "Largest brief", "Index", "Largest index", "One notes file")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, default=500)
    parser.add_argument("--tasks", type=int, default=60)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        project = Project.create(Path(scratch, "repo"), clean_environment(Path(scratch, "home")))
        simulation = Simulation(project, args.sessions, args.tasks, args.seed)
        print("Sizes are in characters.\n\n| " + " | ".join(COLUMNS) + " |\n" + "|---" * len(COLUMNS) + "|")
        for number in range(1, args.sessions + 1):
            simulation.session(number)
            if number % max(args.sessions // 10, 1) == 0 or number == args.sessions:
                briefs, indexes = simulation.briefs, simulation.indexes
                sizes = (briefs[-1], max(briefs), indexes[-1], max(indexes), len(simulation.notes))
                row = (number, len(simulation.open), *sizes)
                print("| " + " | ".join(f"{each:,}" for each in row) + " |", flush=True)
        lost = simulation.lost()
        print("\n" + ", ".join(f"{name}: {count}" for name, count in sorted(simulation.counts.items())))
        print(f"{len(simulation.kept):,} texts had to be kept, and {len(lost)} were lost.", *lost, sep="\n")
        sys.exit(bool(lost))


if __name__ == "__main__":
    main()
