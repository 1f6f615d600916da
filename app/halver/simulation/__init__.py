"""Replays labelled documents through the server's policy. See docs/reference/simulation.md."""

from halver.simulation.documents import Documents
from halver.simulation.experiment import simulate, simulate_classes
from halver.simulation.labelled_file import read_labelled
from halver.simulation.plan import Plan
from halver.simulation.results import Results

__all__ = ["Documents", "Plan", "Results", "read_labelled", "simulate", "simulate_classes"]
