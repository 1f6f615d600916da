"""Simple (Tong & Koller, 2001): ask about the document nearest the boundary."""

from halver.learning.strategies.base import Strategy


class Simple(Strategy):
    """The base class's ranking, which the other strategies refine or replace."""
