import pytest
from hypothesis import given, settings

from tests.stress.parsers import PARSERS, any_text, survives


@pytest.mark.parametrize("name", PARSERS)
@settings(max_examples=60)
@given(text=any_text())
def test_any_text_is_read_soundly_or_refused(name, text):
    survives(name, text)
