"""What the boxes of the PRISMA 2020 flow diagram say, and where they stand."""

from collections.abc import Iterator, Mapping

from halver.results.report.drawing import Box, BoxEntry, Drawing
from halver.results.report.prisma import NO_REASON, Flow

CREDIT = (
    "Adapted from the PRISMA 2020 flow diagram: Page MJ, et al. BMJ 2021;372:n71. "
    "doi:10.1136/bmj.n71. The template is licensed under CC BY 4.0 "
    "(https://creativecommons.org/licenses/by/4.0/)."
)

_IN_BULK = "Decided in bulk, unread"
_MARGIN, _BAND, _GAP, _ROW_GAP = 10, 28, 36, 30
_PREVIOUS, _MAIN, _SIDE = 170, 270, 310


def svg(flow: Flow) -> str:
    first = _MARGIN + _BAND + 14
    main = first + (_PREVIOUS + _GAP if flow.previous else 0)
    side = main + _MAIN + _GAP
    drawing = Drawing(side + _SIDE + _MARGIN, "PRISMA 2020 flow diagram")
    studies = "new studies" if flow.previous else "studies"
    title = f"Identification of {studies} via databases and registers"
    top = drawing.heading(main, _MARGIN, side + _SIDE - main, title) + 14

    boxes: list[Box] = []
    feet: list[float] = []
    for entries, leaving in _rows(flow):
        y = feet[-1] + _ROW_GAP if feet else top
        boxes.append(box := drawing.box(main, y, _MAIN, entries, least_height=44 if feet else 104))
        feet.append(box.bottom)
        if leaving:
            beside = drawing.box(side, y, _SIDE, leaving)
            level = y + min(box.height, beside.height) / 2
            drawing.arrow((box.right, level), (side, level))
            feet[-1] = max(box.bottom, beside.bottom)
        if len(boxes) > 1:
            drawing.arrow((box.centre, boxes[-2].bottom), (box.centre, y))

    if flow.previous:
        drawing.heading(first, _MARGIN, _PREVIOUS, "Previous studies")
        entries = [
            BoxEntry("Reports included in previous version of review", flow.previous.included)
        ]
        entries += _unless_none("Still to be decided", flow.previous.awaiting)
        entries += _unless_none("Records left unread", flow.previous.not_screened)
        earlier = drawing.box(first, top, _PREVIOUS, entries)
        level = boxes[-1].top + boxes[-1].height / 2
        drawing.arrow((earlier.centre, earlier.bottom), (earlier.centre, level), (main, level))

    foot = max(feet[-1], boxes[4].top + 72)
    drawing.band(_MARGIN, top, _BAND, feet[0], "Identification")
    drawing.band(_MARGIN, boxes[1].top, _BAND, feet[3], "Screening")
    drawing.band(_MARGIN, boxes[4].top, _BAND, foot, "Included")
    notes = [] if flow.is_complete else ["The review is still in progress."]
    return drawing.finish(_MARGIN, foot + 14, [*notes, CREDIT])


def _rows(flow: Flow) -> Iterator[tuple[list[BoxEntry], list[BoxEntry]]]:
    """Each step, with what leaves the review there."""
    sources = [BoxEntry(each.file, each.records, is_part=True) for each in flow.sources]
    yield [BoxEntry("Records identified", flow.identified), *sources], list(_removed(flow))

    given = flow.screening_excluded_by_reason
    yield (
        [BoxEntry("Records screened", flow.screened), *_parts({_IN_BULK: flow.screened_in_bulk})],
        [
            BoxEntry("Records excluded", flow.screening_excluded),
            *_parts(given if given.keys() - {NO_REASON} else {}),
            *_unless_none("Records awaiting a decision", flow.screening_undecided),
        ],
    )
    yield (
        [BoxEntry("Reports sought for retrieval", flow.sought)],
        [
            BoxEntry("Reports not retrieved", flow.not_retrieved),
            *_unless_none("Reports not yet assessed", flow.not_assessed),
        ],
    )
    yield (
        [
            BoxEntry("Reports assessed for eligibility", flow.assessed),
            *_parts({_IN_BULK: flow.assessed_in_bulk}),
        ],
        [
            BoxEntry("Reports excluded", flow.excluded),
            *_parts(flow.excluded_by_reason),
            *_unless_none("Reports awaiting a decision", flow.undecided),
        ],
    )
    if flow.previous:
        yield [BoxEntry("New reports included in review", flow.included)], []
        yield [BoxEntry("Total reports included in review", flow.total_included)], []
    else:
        yield [BoxEntry("Reports included in review", flow.included)], []


def _removed(flow: Flow) -> Iterator[BoxEntry]:
    yield BoxEntry("Records removed before screening:")
    yield BoxEntry("Duplicate records removed", flow.duplicates)
    yield from _parts({"Found by the previous search": flow.duplicates_of_previous})
    if flow.stopping_rule_met:
        what = "Records marked as ineligible by automation tools: left unread by the stopping rule"
        yield from _unless_none(what, flow.not_screened)
    yield from _unless_none("Records removed for other reasons", flow.removed)
    yield from _parts(flow.removed_by_reason)
    if not flow.stopping_rule_met:
        yield from _unless_none("Records not yet screened", flow.not_screened)


def _parts(counts: Mapping[str, int]) -> list[BoxEntry]:
    return [BoxEntry(name, count, is_part=True) for name, count in counts.items() if count]


def _unless_none(text: str, count: int) -> list[BoxEntry]:
    return [BoxEntry(text, count)] if count else []
