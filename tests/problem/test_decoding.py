"""One decoder for every file that a person saves."""

import pytest

from hardcase._files.decoding import decode_text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("title: Größe der Straße", "cp1252"),
        ("title: Введите число", "cp1251"),
        ("title: Podaj liczbę całkowitą", "cp1250"),
        ("title: Δώσε αριθμό", "cp1253"),
        ("title: 答えは", "cp932"),
    ],
)
def test_text_that_is_not_unicode_is_read_and_the_choice_is_named(text, encoding):
    found = decode_text(text.encode(encoding))
    assert found.text == text == text.encode(encoding).decode(found.guess)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_unicode_is_no_guess_and_outranks_a_stated_encoding(encoding):
    found = decode_text("n ≤ 3, and é\r\n".encode(encoding), "cp1251")
    assert (found.text, found.guess) == ("n ≤ 3, and é\n", "")
