"""Prints how many edits in `revival.jsonl` are flagged: `python scripts/revival_accuracy.py [FOLDER]`."""

import json
import sys
from collections import Counter
from pathlib import Path

from warmstart.docs.terms import Terms

SAMPLES = Path(__file__).resolve().parents[2] / "shared" / "data" / "adr"
# One term for each record. A model chose them from the records alone, before it saw the edits.
TERMS = {
    "0004-dns-definitions-for-hosts-and-services.md": "stackname.internal",
    "0008-mutations-as-workflows.md": "PHOENIX_MUTATIONS",
    "0017-hono-route-owns-fate-runtime.md": "ManagedRuntime",
    "011-auth-interceptor-location.md": "support/auth",
    "ADR-52.md": "NoHeaders",
    "0005-tailscale-for-access.md": "Tailscale",
    "0033-zod-mini-for-client-parsing.md": "zod/mini",
    "adr-009-soft-opt-out.md": "soft opt-out",
    "0065-sonarqube-community-build-with-branch-plugin.md": "SonarQube",
    "0031-tag-based-deploys.md": "release.sh",
    "adr013-use-node-fetch.md": "node-fetch",
    "20200926-use-the-adr-number-as-its-unique-id.md": "ADR number",
}
# Chosen in the same way by a second model run, which had seen neither the edits nor the terms above.
SECOND_TERMS = TERMS | {
    "0004-dns-definitions-for-hosts-and-services.md": ".internal",
    "0008-mutations-as-workflows.md": "step.do",
    "adr-009-soft-opt-out.md": "SoftOptOut",
    "0031-tag-based-deploys.md": "release-YYYY.MM.DD",
}


def measure(samples: Path, terms: dict[str, str]) -> tuple[Counter[str], list[str]]:
    """Edits and flagged edits of each kind, and a line for each mistake."""
    counts: Counter[str] = Counter()
    mistakes = []
    for line in (samples / "revival.jsonl").read_text(encoding="utf-8").splitlines():
        edit = json.loads(line)
        term = terms[edit["record"].rpartition("/")[2]]
        flagged = bool(Terms([term]).revived(edit["added_text"], path=edit["path"]))
        direct = edit["note"].startswith("revival-direct")
        kind = "direct" if direct else "reworded" if edit["revives"] else "innocent"
        counts[kind] += 1
        counts[f"{kind} flagged"] += flagged
        if flagged != edit["revives"]:
            mistakes.append(f"{kind} {'flagged' if flagged else 'missed'}: {term}: {edit['path']}")
    return counts, mistakes


def main() -> None:
    for name, terms in (("First choice of terms", TERMS), ("Second choice of terms", SECOND_TERMS)):
        counts, mistakes = measure(Path(sys.argv[1]) if len(sys.argv) > 1 else SAMPLES, terms)
        print(name)
        for kind in ("direct", "reworded", "innocent"):
            print(f"  {kind}: {counts[f'{kind} flagged']} of {counts[kind]} flagged")
        for mistake in sorted(mistakes):
            print(f"    {mistake}")


if __name__ == "__main__":
    main()
