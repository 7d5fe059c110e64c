"""Korean particles follow the sound before them, so a message gives both forms: `{id}을(를)`."""

from __future__ import annotations

import re

# The form after a consonant, and the form after a vowel.
_FORMS = {
    "은(는)": ("은", "는"),
    "이(가)": ("이", "가"),
    "을(를)": ("을", "를"),
    "과(와)": ("과", "와"),
    "(으)로": ("으로", "로"),
}
_DIGITS = "영일이삼사오육칠팔구"
_RIEUL = 8  # the one final consonant that takes 로


def fill(message: str, values: dict[str, object]) -> str:
    """`str.format`, with one form of each particle. The values themselves are never changed."""
    text, *rest = re.split(f"({'|'.join(map(re.escape, _FORMS))})", message)
    text = text.format(**values)
    for pair, following in zip(rest[::2], rest[1::2], strict=True):
        final = _final_consonant(text[-20:].rstrip("`'\")]}>./"))
        if final is not None:
            pair = _FORMS[pair][not final or (final == _RIEUL and pair == "(으)로")]
        text += pair + following.format(**values)
    return text


def _final_consonant(word: str) -> int | None:
    """Its number in a Hangul syllable, 0 for none, or None if the word's sound cannot be told."""
    last = word[-1:]
    if "0" <= last <= "9":
        last = _DIGITS[int(last)]
    if "가" <= last <= "힣":
        return (ord(last) - ord("가")) % 28
    if not (last.isascii() and last.isalpha()):
        return None
    # English as it is read in Korean: URL, ADR and table; json, name and Copilot; but md, Code and test.
    if re.search(r"(?:[lL]|le|R)$", word):
        return _RIEUL
    return int(bool(re.search(r"(?:[mnMN]|ng|[aeiou][mn]e|ck|[aeiou][bcpt])$", word)))
