"""What to simulate."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from halver.errors import UserError
from halver.formats.names import quoted
from halver.learning.goals import DEFAULT_GOAL, GOALS
from halver.learning.strategies import DEFAULT_STRATEGY
from halver.simulation.features import DEFAULT_FEATURES, FEATURES
from halver.simulation.kernels import KERNELS
from halver.simulation.tuning import ESTIMATES

BASELINE = "random"
_C_WORDS = ("hard", "auto", *ESTIMATES)
_LOWEST = {"start_labels": 2, "batch_size": 1, "people": 1, "random_reach": 1, "runs": 1, "seed": 0}


@dataclass(frozen=True)
class Plan:
    """The defaults are the server's model. docs/reference/simulation.md explains each field."""

    strategies: Sequence[str] = (DEFAULT_STRATEGY, BASELINE)
    goal: str = DEFAULT_GOAL
    prompt: str = ""
    features: str = DEFAULT_FEATURES
    kernel: str = "linear"
    kernel_parameter: float | None = None
    c: float | str | None = None
    balanced: bool | None = None
    bias: float | None = None
    pool_size: int | None = None
    start_labels: int = 2
    labels: int = 100
    batch_size: int = 1
    people: int = 1
    test_share: float = 0.25
    runs: int = 10
    seed: int = 0
    measure_at: Sequence[int] | None = None
    random_reach: int = 10
    """Random order goes on to this many times `labels`, to show how many it needs to catch up."""

    def __post_init__(self) -> None:
        require_known("a goal", self.goal, GOALS)
        require_known("features", self.features, FEATURES)
        require_known("a kernel", self.kernel, KERNELS)
        self._check_model()
        if self.prompt and not self.has_prior:
            raise UserError("A prompt needs the server's features and the linear kernel.")
        for name, lowest in _LOWEST.items():
            if getattr(self, name) < lowest:
                raise UserError(f"The {name.replace('_', ' ')} must be at least {lowest}.")
        if any(n is not None and n <= self.start_labels for n in (self.labels, self.pool_size)):
            raise UserError("The labels and the pool size must both exceed the start labels.")
        if self.people > 1 and self.batch_size > 1:
            raise UserError("People get one document each: leave the batch size at 1.")
        if not 0 <= self.test_share < 1:
            raise UserError("The test share must be at least 0 and below 1.")

    def _check_model(self) -> None:
        if isinstance(self.c, str):
            if self.c not in _C_WORDS:
                raise UserError(f"C must be a number or one of: {', '.join(_C_WORDS)}.")
        elif self.c is not None and not 1e-6 <= self.c <= 1e6:
            raise UserError("C must lie between 0.000001 and 1000000.")
        if self.bias is not None and not 0 <= self.bias < math.inf:
            raise UserError("The bias must be at least 0.")
        if (parameter := self.kernel_parameter) is None:
            return
        if self.kernel == "linear":
            raise UserError("The linear kernel has no parameter.")
        if not 0 < parameter < math.inf:
            raise UserError("The kernel's parameter must be above 0.")
        if KERNELS[self.kernel].whole_numbers and parameter % 1:
            raise UserError(f"The {self.kernel} kernel's parameter must be a whole number.")

    @property
    def has_prior(self) -> bool:
        return self.features == DEFAULT_FEATURES and self.kernel == "linear"

    @property
    def kernel_parameters(self) -> list[float]:
        """The one to start with, and then any others that the search for C tries with it."""
        if self.kernel_parameter is not None:
            return [self.kernel_parameter]
        family = KERNELS[self.kernel]
        return list(dict.fromkeys([family.default, *(family.grid if self.c in ESTIMATES else ())]))

    def checkpoints(self, strategy: str, pool_size: int) -> list[int]:
        """The counts of labels at which this strategy is measured. Each ends a batch."""
        start, batch = self.start_labels, self.batch_size
        budget = min(self.labels, pool_size)
        last = min(budget * self.random_reach, pool_size) if strategy == BASELINE else budget
        wanted = self.measure_at or [
            step * 10**power // 10
            for power in range(len(str(last)))
            for step in (10, 15, 20, 30, 40, 50, 60, 80)
        ]
        ends = {start + batch * math.ceil(max(0, count - start) / batch) for count in wanted}
        return sorted({count for count in ends if count < last} | {budget, last})


def require_known(what: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        raise UserError(f"{quoted(name)} is not known as {what}: choose from {', '.join(known)}.")
