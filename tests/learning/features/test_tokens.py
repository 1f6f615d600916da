import random

import pytest

from halver.learning.features.tokens import pieces, tokens


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Oil PRICES, up 5%!", ["oil", "prices", "up", "5"]),
        ("C++ or C#, a#b", ["c++", "or", "c#", "a", "b"]),
        ("Straße cafe\u0301", ["strasse", "café"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("好吃的KFC。", ["好", "吃", "的", "好吃", "吃的", "kfc"]),
        ("great😀", ["great", "😀"]),
    ],
)
def test_tokens(text, expected):
    assert tokens(text) == expected


def test_the_short_cuts_find_the_words_that_the_pattern_finds():
    rng, signs = random.Random(0), "abC1 +#_'.-\n\x1c\x85éßя\u0301½😀\u200d\ufe0f\ud800©"
    for text in ("".join(rng.choices(signs, k=8)) for _ in range(3000)):
        assert tokens(text) == [word for _, word in pieces(text)], ascii(text)
