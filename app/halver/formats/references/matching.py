"""A reference spelled for comparing, and the signs that two are, or are not, one publication."""

import re
import unicodedata
from typing import NamedTuple

import regex
from rapidfuzz import fuzz

from halver.formats.references.fields import Reference
from halver.markup import without_markup

_SHORTEST_TITLE = 18  # in bytes
_MOST_CHARS = 400
_ABSTRACT_CHARS, _SHORTEST_ABSTRACT = 300, 60
_SAME_ABSTRACT = 75

# Only Latin accents: in other scripts, marks tell words apart.
_ACCENT = re.compile("[\u0300-\u036f]")
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
# "[German]" or "[Review] [45 refs]" after a title. In round brackets, most words are the title's.
_TAGS = re.compile(r"(?<=\S)(\.? ?+\[[^\[\]]{1,120}\]){1,4}\.?\s*$")
_REVIEW_TAG = re.compile(r"(?i) \((review|author's transl|\w+ abstract|in \w+)\)\.?\s*$")
_BREAK = re.compile(r"[:?.|] | [-–—] | [(\[]|--|[—：]")
_NUMBER = re.compile(r"\d+|\b[ivx]+\b|(?<=\bpart )(?:[a-e]|one|two|three|four|five)\b")
# These make another publication of a title: the answer to it, or its next part.
_MARK = re.compile(
    r"\b(?:reply|replies|rejoinder|comments?|commentary|erratum|errata|corrigendum|correction|"
    r"retraction|addendum|protocol|(?:part|teil|partie|parte|vol|volume) \w{1,5})\b"
)
_SEQUEL = re.compile(
    rf"{_MARK.pattern}|^(?:[ivx]+|\d+$|\d (?!year|month|week))\b|"
    r"^(an? |the |authors? s? ?)?(response|discussion)( to .*)?$"
)
# Such tags speak of other publications: "[see comment]", "[erratum appears in …]".
_POINTER = re.compile(r"see comments?|(erratum|retraction|comment) (appears )?in .*")
# A title of only these names a journal's section, and no one publication.
_SECTION_WORDS = frozenset(
    """a an and by for from in of on s the this to abstract abstracts acknowledgement
    acknowledgements acknowledgment announcements annual article articles author authors available
    back board book books chair chairs comment commentary committee conference congress contents
    correspondence cover discussion editor editorial editors erratum foreword front general guest
    index information instructions international introduction invited issue letter letters list
    matter meeting message news no not note notes oral page papers poster posters preface
    presentations proceedings program publications received reply response review reviewers reviews
    section session sessions special symposium table title untitled welcome workshop""".split()  # noqa: SIM905
)


class Comparable(NamedTuple):
    """A part that the reference lacks is empty."""

    doi: str
    pmid: str
    year: int
    title: str
    """Without its tags."""
    beginnings: tuple[str, ...]
    """The title up to each place at which a subtitle could start."""
    sequel: tuple[str, ...]
    """The words in its tags that make it a reply, or a part."""
    authors: frozenset[str]
    """The words of the first ones' names."""
    abstract: str
    """Its start."""


def comparable(reference: Reference) -> Comparable:
    whole = without_markup(reference.title)[:_MOST_CHARS]
    bare = _TAGS.sub("", whole) if "]" in whole else _REVIEW_TAG.sub("", whole)
    title = plain(bare)
    beginnings = (plain(bare[: found.start()]) for found in list(_BREAK.finditer(bare))[:3])
    names = plain(" ".join(reference.authors[:3])[:_MOST_CHARS]).split()
    abstract = plain(without_markup(reference.abstract[: 2 * _ABSTRACT_CHARS]))[:_ABSTRACT_CHARS]
    return Comparable(
        doi=reference.doi.lower(),
        pmid=reference.pmid,
        year=int(reference.year or 0),
        title=title,
        beginnings=tuple(b for b in beginnings if b != title and names_one_work(b)),
        sequel=tuple(_MARK.findall(_POINTER.sub("", plain(whole[len(bare) :])))),
        authors=frozenset(name for name in names if len(name) > 1 and name.isascii()),
        abstract=abstract if len(abstract) >= _SHORTEST_ABSTRACT else "",
    )


def plain(text: str) -> str:
    """Lower-case words without accents or punctuation, in which databases differ."""
    return " ".join(_WORD.findall(_ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())))


def names_one_work(title: str) -> bool:
    """Unlike "Editorial", or "Letter to the editor"."""
    is_long = len(title.replace(" ", "").encode()) >= _SHORTEST_TITLE
    return is_long and not _SECTION_WORDS.issuperset(title.split())


def are_told_apart(one: Comparable, other: Comparable) -> bool:
    """By anything but their titles. A paper may be online in one year, and in print the next."""
    have_other_authors = one.authors and other.authors and one.authors.isdisjoint(other.authors)
    return bool(
        (one.doi and other.doi and one.doi != other.doi)
        or (one.year and other.year and abs(one.year - other.year) > 1)
        or (have_other_authors and not have_one_abstract(one, other))
        or one.sequel != other.sequel
    )


def have_like_titles(one: Comparable, other: Comparable, percent: int) -> bool:
    return fuzz.ratio(one.title, other.title, score_cutoff=percent) > 0


def are_the_same_part(one: Comparable, other: Comparable) -> bool:
    """Their titles have the same numbers, and neither is the reply to the other."""
    return all(each.findall(one.title) == each.findall(other.title) for each in (_NUMBER, _MARK))


def adds_subtitle(long: Comparable, short: Comparable) -> bool:
    subtitle = long.title[len(short.title) :].strip()
    return short.title in long.beginnings and not _SEQUEL.search(subtitle)


def have_one_abstract(one: Comparable, other: Comparable) -> bool | None:
    """None where either has none."""
    if not (one.abstract and other.abstract):
        return None
    return fuzz.ratio(one.abstract, other.abstract) >= _SAME_ABSTRACT
