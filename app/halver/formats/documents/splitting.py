"""Cut a text into documents."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from halver.formats.options import SPLITS
from halver.formats.table import Guess, is_blank


def pieces(lines: Iterable[str], split: str) -> Iterator[tuple[int, str]]:
    """Each with the number of its first line. The lines come with their line ends."""
    numbered = enumerate(lines, 1)
    if split == "line":
        yield from ((n, line.rstrip("\r\n")) for n, line in numbered if not is_blank(line))
        return
    for _, run in groupby(numbered, lambda pair: split == "paragraph" and is_blank(pair[1])):
        numbers, texts = zip(*run, strict=True)
        if not is_blank(text := "".join(texts)):
            yield numbers[0], text.rstrip("\r\n")


def split_guess(split: str) -> Guess:
    return Guess("split", "A document is", split, list(SPLITS.items()))
