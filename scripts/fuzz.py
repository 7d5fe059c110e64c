"""Looks for a text that crashes a parser, or that takes it more than linear time.

random   Hypothesis strings texts together from the pieces of our formats
guided   atheris (pip install atheris) steers by coverage; a failing text is printed
growth   each piece, and random runs of pieces, is repeated, and processor time is compared at two sizes
"""

import argparse
import random
import signal
import sys
import time
import traceback
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

SMALL, LARGE = 8_000, 64_000
NOTICEABLE = 0.05  # seconds; below this the clock's noise decides
HANG = 1  # seconds of processor time after which a parser is stopped
MOST_HANGS = 4  # after these, a parser is left alone
SLACK = 3  # linear growth gives 8 times the time, and quadratic 64


class Hang(Exception):
    pass


class Faults:
    """The shortest text for each place at which a parser failed."""

    def __init__(self) -> None:
        self.found: dict[str, str] = {}
        self.tried = 0
        self.hangs: Counter[str] = Counter()
        signal.signal(signal.SIGVTALRM, self._stop)

    @staticmethod
    def _stop(*_: object) -> None:
        raise Hang

    def attempt(self, name: str, text: str) -> None:
        from tests.stress.parsers import survives

        self.tried += 1
        if self.hangs[name] >= MOST_HANGS:
            return
        signal.setitimer(signal.ITIMER_VIRTUAL, HANG)
        try:
            survives(name, text)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            frame = [each for each in frames if each.filename != __file__ and "/lib/" not in each.filename][
                -1
            ]
            place = f"{name}: {type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
            self.hangs[name] += isinstance(error, Hang)
            self.note(place, text)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    def note(self, place: str, text: str) -> None:
        if place not in self.found:
            print(f"found {place}: {text[:60]!r}", file=sys.stderr, flush=True)
        self.found[place] = min(self.found.get(place, text), text, key=len)

    def report(self) -> int:
        for place, text in sorted(self.found.items()):
            print(f"{place}: {text[:200]!r}")
        print(f"{self.tried:,} texts, {len(self.found)} faults", flush=True)
        return int(bool(self.found))


def at_random(names: list[str], runs: int, seed: int) -> int:
    import hypothesis

    from tests.stress.parsers import any_text

    faults = Faults()

    @hypothesis.seed(seed)
    @hypothesis.settings(max_examples=runs, deadline=None, database=None)
    @hypothesis.given(any_text())
    def attempt_all(text: str) -> None:
        for name in names:
            faults.attempt(name, text)

    attempt_all()
    return faults.report()


def guided(only: str, runs: int, seed: int) -> None:
    import os

    import atheris

    with atheris.instrument_imports(include=["warmstart"]):
        from tests.stress.parsers import PIECES
    names, faults = chosen(only), Faults()

    def attempt(data: bytes) -> None:
        """The first byte picks the parser, and each other one a piece."""
        text = "".join(PIECES[byte % len(PIECES)] for byte in data[1:])
        faults.attempt(names[sum(data[:1]) % len(names)], text)
        if faults.tried == runs:
            os._exit(faults.report())  # atheris never returns

    atheris.Setup([sys.argv[0], f"-seed={seed}", "-max_len=64", "-len_control=0", "-verbosity=0"], attempt)
    atheris.Fuzz()


def shapes(runs: int, seed: int) -> Iterator[tuple[str, str, str]]:
    """A start, the part that is repeated, and an end."""
    from tests.stress.parsers import PIECES

    chance = random.Random(seed)
    yield from (("a", piece, "a") for piece in dict.fromkeys(PIECES))
    for _ in range(runs):
        start, part, end = ("".join(chance.choices(PIECES, k=chance.randint(1, 3))) for _ in range(3))
        yield start, part, end


def growth(names: list[str], runs: int, seed: int) -> int:
    faults = Faults()

    def seconds(name: str, size: int) -> float:
        text, began = start + part * (size // len(part)) + end, time.process_time()
        faults.attempt(name, text)
        return time.process_time() - began

    for start, part, end in shapes(runs, seed):
        for name in names:
            seconds(name, len(part))  # compiles its patterns
            small = seconds(name, SMALL)
            if small * (LARGE / SMALL) ** 2 < NOTICEABLE:
                continue
            large = seconds(name, LARGE)
            if large > max(NOTICEABLE, SLACK * small * LARGE / SMALL):
                faults.note(f"{name}: {small:.3f} s, then {large:.3f} s", f"{start}({part})*{end}")
    return faults.report()


def chosen(only: str) -> list[str]:
    from tests.stress.parsers import PARSERS

    return [name for name in PARSERS if only in name] or sys.exit(f"The parsers are: {', '.join(PARSERS)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("method", nargs="?", choices=["random", "guided", "growth"], default="random")
    parser.add_argument("--only", default="", help="try only the parsers whose name holds this")
    parser.add_argument("--runs", type=int, help="how many texts or shapes")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    if args.method == "guided":
        guided(args.only, args.runs or 200_000, args.seed)
    elif args.method == "growth":
        sys.exit(growth(chosen(args.only), args.runs or 100, args.seed))
    else:
        sys.exit(at_random(chosen(args.only), args.runs or 5000, args.seed))


if __name__ == "__main__":
    main()
