"""How large and how long every measurement is."""

from typing import NamedTuple


class Scale(NamedTuple):
    small: int
    medium: int
    large: int
    usual: int
    """The features are timed at this size, and at ten times it."""
    reuters: int
    turns: int
    """In each sitting at the three sizes."""
    short_turns: int
    """In each other sitting."""
    reading_seconds: float
    late_labels: int
    most_labels: int
    class_labels: tuple[int, ...]
    """The numbers of labels at which many classes are held against two."""
    annotators: int
    opening_turns: int
    """By one annotator without a pause, before a crowd."""
    lone_turns: int
    crowd_turns: int
    """For each annotator."""
    idle_seconds: float
    checkpoints: tuple[int, ...]
    """The numbers of labels at which the shortlist's cost is taken."""


FULL = Scale(
    small=10_000,
    medium=100_000,
    large=1_000_000,
    usual=3000,
    reuters=13_000,
    turns=60,
    short_turns=40,
    reading_seconds=0.5,
    late_labels=2000,
    most_labels=20_000,
    class_labels=(300, 1000, 3000),
    annotators=50,
    opening_turns=100,
    lone_turns=25,
    crowd_turns=10,
    idle_seconds=940,  # Halver lets a project go after a quarter of an hour
    checkpoints=(50, 100, 200, 400),
)
QUICK = Scale(
    small=300,
    medium=3000,
    large=5000,
    usual=1000,
    reuters=500,
    turns=4,
    short_turns=4,
    reading_seconds=0.3,  # the labelling screen ignores a key within a quarter of a second
    late_labels=50,
    most_labels=200,
    class_labels=(20, 100),
    annotators=4,
    opening_turns=4,
    lone_turns=2,
    crowd_turns=2,
    idle_seconds=2,
    checkpoints=(10, 20),
)
