"""What a review's picks say about its recall."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sqlalchemy.orm import Session

from halver.learning.arrays import Flags, Rows
from halver.learning.stopping import forecast, recall
from halver.learning.stopping.recall import TRUSTS, RecallTest, Screening, Trust
from halver.learning.strategies import STRATEGIES
from halver.results import targets
from halver.results.stopping import batches
from halver.results.stopping.batches import Batching
from halver.results.stopping.coverage import Coverage, coverage_of
from halver.selection.label_history import UNDECIDED
from halver.selection.question_model import QuestionModel
from halver.store.classes import YES
from halver.store.projects import Question
from halver.store.targets import Targets


@dataclass(frozen=True)
class RecallStatus:
    coverage: Coverage
    targets: Targets
    views: list[Screening]
    """One for each batching. The one with the most evidence counts."""
    batch_of: Rows
    """By the first batching."""
    twins: list[int]
    """Unread documents with the text of a match. They count as missed."""
    since_match: int
    """How many documents were labelled after the last match."""
    takes_picks: list[bool]
    """For each view, whether the next picks will be evidence in it."""

    @property
    def trust(self) -> Trust:
        return TRUSTS[self.targets.trust]

    @cached_property
    def _tests(self) -> list[RecallTest]:
        return [self._test(view) for view in self.views]

    @property
    def test(self) -> RecallTest:
        return min(self._tests, key=lambda test: test.p_value)

    @property
    def screening(self) -> Screening:
        return self.views[self._tests.index(self.test)]

    @property
    def assured_recall(self) -> float:
        return max(map(self.assured_by, self.views))

    def assured_by(self, view: Screening) -> float:
        return recall.assured_recall(view, self.targets.trust)

    @cached_property
    def reads_to_stop(self) -> int | None:
        """If none is a match. None where undecided or bulk-labelled documents stand in the way."""
        return 0 if self.test.may_stop else self._reads(self.views)

    @cached_property
    def reads_once_decided(self) -> int | None:
        """The same, if no skipped or disputed document turns out to be a match either."""
        return self._reads(self._decided_views)

    @cached_property
    def is_held_back(self) -> bool:
        """Whether only skipped and disputed documents stand in the way."""
        if self.test.may_stop or not self.coverage.undecided:
            return False
        return any(self._test(view).may_stop for view in self._decided_views)

    @property
    def _decided_views(self) -> list[Screening]:
        return [view._replace(undecided=len(self.twins)) for view in self.views]

    def _reads(self, views: list[Screening]) -> int | None:
        wanted = self.targets.recall, self.targets.trust
        counts = [
            (forecast.picks_to_stop if takes else forecast.others_to_stop)(view, *wanted)
            for view, takes in zip(views, self.takes_picks, strict=True)
            if takes or not any(self.takes_picks)
        ]
        most = self.coverage.left_to_pick
        return min((count for count in counts if count is not None and count <= most), default=None)

    @property
    def read_enough(self) -> list[int]:
        """The unread documents of batches that have their evidence, while others lack theirs."""
        if self.test.may_stop or not (passed := self._tests[0].passed_batches):
            return []
        rows = np.flatnonzero(self.coverage.is_unread & np.isin(self.batch_of, passed))
        return list(np.setdiff1d(rows, self.twins, assume_unique=True).tolist())

    def _test(self, view: Screening) -> RecallTest:
        return recall.recall_test(view, self.targets.recall, self.targets.trust)


def recall_status(session: Session, question: Question, model: QuestionModel) -> RecallStatus:
    entries = model.history.entries
    entries = entries[~entries["in_batch"]]  # unread, so they may still hide a match
    covered = coverage_of(session, question, model, with_batches=False)
    history, batchings = batches.of(session, question, model)
    decided = entries[model.askable[entries["original"]] & (entries["code"] != UNDECIDED)]
    matches = decided["original"][decided["code"] == int(YES)]
    if model.corpus.copies:  # two answered documents may have been merged since
        decided = decided[np.sort(np.unique(decided["original"], return_index=True)[1])]
    is_match = np.isin(decided["original"], matches)

    twins = batches.repeats(session, question.project, model.corpus).twins
    repeating = _twins_of_matches(twins, decided["original"], is_match)
    unread_twins = [position for position in repeating if covered.is_unread[position]]
    is_pick = decided["picked"] & ~np.isin(decided["original"], repeating)
    periods = history.periods(decided["picked_at"])
    is_gone = model.askable & ~covered.is_unread
    is_gone[unread_twins] = True
    preparing = max(0, question.project.document_count - model.corpus.size)

    def view(batching: Batching) -> Screening:
        used = is_pick & batching.is_evidence[periods]
        gone = np.bincount(batching.batch_of[is_gone], minlength=len(batching.sizes))
        return Screening(
            sequence=is_match[used],
            batches=batching.batch_of[decided["original"][used]],
            unread=np.append(batching.sizes - gone, preparing),
            found=covered.found,
            undecided=covered.undecided + len(unread_twins),
        )

    views, wanted = [view(each) for each in batchings], targets.of(session, question)
    since_match = int(np.argmax(np.append(is_match[::-1], True)))
    # A view that left out the latest picks, as from a narrowed pool, leaves out the next ones too.
    latest = [each.is_evidence[len(history.revisions) - 1] for each in batchings]
    gives_evidence = STRATEGIES[question.strategy].gives_evidence
    takes_picks = [gives_evidence and each == latest[0] for each in latest]
    batch_of = batchings[0].batch_of
    return RecallStatus(covered, wanted, views, batch_of, unread_twins, since_match, takes_picks)


def _twins_of_matches(twins: dict[int, int], decided: Rows, is_match: Flags) -> list[int]:
    """Those whose text was known to match before they were read, so they are no evidence."""
    has_twin = np.isin(decided, list(twins))
    matched: set[int] = set()
    first_finds: set[int] = set()
    for position, matches in zip(decided[has_twin].tolist(), is_match[has_twin], strict=True):
        if twins[position] not in matched:
            first_finds.add(position)
            if matches:
                matched.add(twins[position])
    return [p for p, first in twins.items() if first in matched and p not in first_finds]
