"""What the end of a Korean or Japanese sentence shows, whichever verb it is on."""

from __future__ import annotations

from warmstart.issues.score.lexicon import grammar

_NIEUN, _SSANG_SIOT = 4, 20  # ㄴ and ㅆ among the final consonants


def acts(text: str) -> bool:
    """Whether it has an object and ends in the plain form of a verb of action."""
    if text.endswith(grammar("being_endings")):
        return False
    if "を" in text:
        return text.endswith(grammar("acting_endings"))
    # The plain present of a Korean action verb ends its stem in ㄴ.
    return ("을 " in text or "를 " in text) and text.endswith("다") and _final_consonant(text[-2]) == _NIEUN


def _final_consonant(syllable: str) -> int:
    """Which of the 28 ways to end a Korean syllable it has."""
    return (ord(syllable) - ord("가")) % 28 if "가" <= syllable <= "힣" else 0


def is_past(text: str) -> bool:
    for ending in ("습니다", "어요", "다", "음"):
        if text.endswith(ending):
            # Korean marks the past with a final ㅆ.
            stem = text.removesuffix(ending)[-1:]
            return _final_consonant(stem) == _SSANG_SIOT and stem not in "있겠"
    return text.endswith("した")
