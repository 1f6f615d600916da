"""The methods paragraph's sentences on a review's search and its full texts."""

from collections.abc import Iterator

from halver.results.report.prisma import NO_REASON, Flow
from halver.results.report.written_figures import counted, listed


def search(flow: Flow) -> Iterator[str]:
    if flow.previous:
        yield (
            "This is an update of a review whose search gave "
            f"{counted(flow.previous.records, 'record')}."
        )
        if unread := flow.previous.not_screened:
            yield f"Of those, {unread:,} had been left unread, and we did not screen them now."
        yield (
            "The numbers that follow, those of any stopping test too, concern the new search alone."
        )
    before = f" ({n:,} found by the previous search)" if (n := flow.duplicates_of_previous) else ""
    others = f" and {counted(flow.removed, 'record')} for other reasons" if flow.removed else ""
    yield (
        f"The search gave {counted(flow.identified, 'record')} in "
        f"{counted(len(flow.sources), 'file')}, of which we removed "
        f"{counted(flow.duplicates, 'duplicate')}{before}{others}."
    )


def retrieval(flow: Flow) -> Iterator[str]:
    yield (
        f"We sought the full text of every record that the screening included ({flow.sought:,}), "
        f"could not retrieve {flow.not_retrieved:,}, and assessed {flow.assessed:,}, with no "
        "model and no stopping rule."
    )
    if flow.assessed_in_bulk:
        yield f"We decided {flow.assessed_in_bulk:,} of them in bulk, and not one by one."


def outcome(flow: Flow) -> Iterator[str]:
    reasons = [
        f"{count:,} {'with no reason given' if reason == NO_REASON else f'for “{reason}”'}"
        for reason, count in flow.excluded_by_reason.items()
    ]
    why = f" ({listed(reasons)})" if reasons else ""
    yield f"We excluded {counted(flow.excluded, 'report')}{why} and included {flow.included:,}."
    if due := flow.not_assessed + flow.undecided:
        yield f"A decision was still due on {counted(due, 'report')}."
    if flow.previous:
        yield (
            f"With the {flow.previous.included:,} of its previous version, the review includes "
            f"{counted(flow.total_included, 'report')}."
        )
