"""Charts of the shares that an audit gives."""

from halver.results.audits.grades import Grade
from halver.results.audits.shares import GroupShares, Shares
from halver.results.report.written_figures import in_words, percent
from halver.store.projects import Question
from halver.web.charts.chart import Chart, Series
from halver.web.document_links import group_query
from halver.web.rendering import tone

_MOST_BARS = 12


def by_group(question: Question, shares: Shares, value: str) -> Chart | None:
    """The table has the groups that are left out here."""
    drawn = [each for each in shares.groups if each.group] if shares.per else shares.groups
    if not (drawn := drawn if shares.per else drawn[:_MOST_BARS]):
        return None
    name, key = question.classes.names[value], question.classes.exported(value)
    series = Series.of(name, (each.classes[key] for each in drawn), tone(question.classes, value))
    series.links = [group_query(question, shares, each.group) for each in drawn]
    known = sorted(
        (share, name_of(each)) for each in drawn if (share := each.classes[key].value) is not None
    )
    ends = dict.fromkeys(f"{percent(share)} in {group}" for share, group in known[:1] + known[-1:])
    said = " and highest at ".join(ends) or "Only bounds are known"
    if len(ends) > 1:
        said = f"Lowest at {said}"
    if not shares.per and len(drawn) < len(shares.groups):
        said += f", among the {_MOST_BARS} largest groups"
    return Chart(
        title=f"Share of {name} by {shares.per or shares.column}",
        description=f"{said}, with 95% intervals.",
        kind="line" if shares.per else "bar",
        x=list(map(name_of, drawn)),
        y_title="Share of the rows",
        series=[series],
        is_share=True,
    )


def corrected(question: Question, grade: Grade) -> Chart:
    """Of many classes, the largest."""
    classes = question.classes
    named = [(name, grade.classes[classes.exported(value)]) for value, name in classes]
    if not classes.are_two:
        named = sorted(named, key=lambda each: -each[1].own_share)[:_MOST_BARS]
    name, first = named[0]
    own = Series(
        name="The column’s own", values=[each.own_share for _, each in named], tone="tone-9"
    )
    return Chart(
        title="Shares before and after the correction",
        description=f"The column gives {name} {percent(first.own_share)}, "
        f"and the audit corrects that to {in_words(first.share)}.",
        kind="bar",
        x=[name for name, _ in named],
        y_title="Share of the rows",
        series=[own, Series.of("Corrected", (each.share for _, each in named))],
        is_share=True,
    )


def name_of(shares: GroupShares) -> str:
    return "(all other values)" if shares.group is None else shares.group or "(empty)"
