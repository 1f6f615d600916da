"""The methods paragraph. It goes into people's papers, so each sentence rests on the record."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from halver.learning.goals import FIND_ALL
from halver.learning.model import EXACT_LABELS
from halver.learning.policy import REFIT_EVERY
from halver.learning.stopping import settling
from halver.learning.stopping.recall import LEVEL, TRUSTS
from halver.results.question_status import AuditStatus
from halver.results.report import review_sentences
from halver.results.report.contents import Report, Work, strategy_title
from halver.results.report.written_figures import counted, in_words, listed, p_value, percent
from halver.results.stopping.screening import RecallStatus
from halver.store.answers import Origin
from halver.store.classes import YES
from halver.store.projects import Question

_FEATURES = {
    "stems": "word stems",
    "pairs": "word pairs",
    "grams": "character 4-grams",
    "topics": "latent semantic topics",
    "embedding": "sentence embeddings",
}
_ORIGINS = {
    Origin.PICKED: "picked by Halver",
    Origin.SEARCHED: "chosen by a person or shown for another question",
    Origin.SECOND_OPINION: "chosen by a person or shown for another question",
    Origin.AUDITED: "drawn for an audit",
}


def write(question: Question, report: Report) -> str:
    status = report.status
    if question.follows:
        return " ".join([*_later_stage(question, report), *_people(report.work)])
    sentences = [*review_sentences.search(report.flow)] if report.flow else []
    noun = "record" if report.flow else "document"  # PRISMA's word
    sentences += _documents(question, report, noun)
    sentences += [*_people(report.work, noun), *_model(question, report)]
    if status.recall:
        sentences += _recall(status.recall, report.work)
    elif len(status.changes) >= settling.WINDOW:
        sentences.append(
            f"By the criterion of a mean κ of at least {settling.AGREEMENT} over the last "
            f"{settling.WINDOW} pairs of successive models (Bloodgood & Vijay-Shanker, 2009), the "
            f"predictions had {'' if status.has_settled else 'not '}stabilised."
        )
    if report.audits:
        sentences += _audit(question, report, report.audits[0])
    elif status.tally.has_model and not status.recall and report.coverage.unread:
        sentences.append("The model’s verdicts have not been audited.")
    if report.flow and report.full_text_work:
        sentences += review_sentences.retrieval(report.flow)
        if imported := report.full_text_work.by_origin[Origin.IMPORTED]:
            sentences.append(f"Decisions on {imported:,} of them were imported from a file.")
        sentences += _people(report.full_text_work, "report")
        sentences += review_sentences.outcome(report.flow)
    if report.flow:
        sentences.append("The numbers are given in the terms of PRISMA 2020 (Page et al., 2021).")
    return " ".join(sentences)


def _later_stage(question: Question, report: Report) -> Iterator[str]:
    yield (
        f"In Halver (version {report.version} at the time of this report), this question was asked "
        f"of the {counted(report.distinct, 'distinct document')} with a yes to "
        f"“{question.follows}”, with no model and no stopping rule. Of those, "
        f"{report.coverage.labelled:,} got a label."
    )


def _documents(question: Question, report: Report, noun: str) -> Iterator[str]:
    yield (
        f"We used Halver (version {report.version} at the time of this report), a tool for active "
        "learning with support vector machines (Tong & Koller, 2001), on "
        f"{counted(report.distinct, f'distinct {noun}')}"
        f"{' selected by a filter on their columns' if question.row_filter else ''}."
    )
    if imported := report.work.by_origin[Origin.IMPORTED]:
        yield f"Labels for {imported:,} of them were imported from a file."
    if at_once := report.work.by_origin[Origin.BATCH]:
        yield (
            f"We labelled {at_once:,} in bulk, without assessing them one by one. Those labels "
            "trained the model, but were no evidence for stopping."
        )
    ways = _sums((way, report.work.by_origin[origin]) for origin, way in _ORIGINS.items())
    if ways:
        parts = listed(f"{f'{n:,}' if len(ways) > 1 else 'all'} {way}" for way, n in ways.items())
        which = "more" if imported or at_once else "of them"
        verb = "screened" if report.flow else "assessed"
        yield f"We {verb} {ways.total():,} {which} ({parts})."
    if disputed := report.coverage.disputed:
        yield f"Unsure or conflicting answers left {disputed:,} without a label."


def _people(work: Work, noun: str = "document") -> Iterator[str]:
    if work.people:
        yield f"The answers came from {work.people:,} {'person' if work.people == 1 else 'people'}."
    if work.answered_twice:
        outcome = f"differed on {work.disagreed:,}" if work.disagreed else "agreed"
        yield (
            f"More than one person answered {counted(work.answered_twice, noun)}, and their "
            f"final answers {outcome}."
        )
    if work.decided:
        yield f"A project lead decided the label of {counted(work.decided, noun)}."
    if work.waiting:
        yield f"A further opinion was still due on {counted(work.waiting, noun)}."


def _model(question: Question, report: Report) -> Iterator[str]:
    picks = report.work.picks
    ways: list[tuple[str, int]] = []
    for conditions, count in picks:
        if conditions is None or conditions.strategy is None:
            ways.append(("by a strategy that was not recorded", count))
        elif conditions.had_model:
            title = strategy_title(conditions.strategy, conditions.has_many_classes)
            ways.append((f"by the strategy “{title}”", count))
        else:
            ways.append(("while there was no model", count))
    if ways:
        parts = listed(f"{count:,} {way}" for way, count in _sums(ways).items())
        yield f"Halver picked {parts}."
    for column, count in _sums((c.hint_column, n) for c, n in picks if c and c.hint_column).items():
        yield f"Another tool’s labels (the column “{column}”) guided {counted(count, 'pick')}."
    if not report.status.tally.has_model:
        return
    if report.flow and report.flow.previous:
        yield "The model also learnt from the previous version’s decisions."

    features = listed(_FEATURES.get(name, name) for name in report.shares)
    yield (
        f"The final model was a linear SVM{'' if question.classes.are_two else ' for each class'} "
        f"on {features}{f' ({report.embedding_model})' if report.embedding_model else ''}."
    )
    if report.has_question_prior:
        centre = " and to the corpus’s centre" if question.goal == FIND_ALL else ""
        words = "our keywords" if question.keywords else "the question"
        yield f"A document’s similarity to {words}{centre} was added to its score as a prior."
    if report.hint_column:
        yield (
            f"It took another tool’s labels (the column “{report.hint_column}”) as a prior, "
            "weighted by their fit to people’s answers. They did not count as labels."
        )
    by_model = [(c, count) for c, count in picks if c and c.had_model and c.strategy != "random"]
    if any(c.has_many_classes for c, _ in by_model) and report.coverage.labelled > EXACT_LABELS:
        yield (
            f"Up to {EXACT_LABELS:,} labels, the model took in each new one before it made the "
            f"next pick, and from then on {REFIT_EVERY} at a time."
        )
    elif by_model:
        yield "The model took in each new label before it made the next pick."
    others = _sums((c.embedding_model or "", count) for c, count in by_model)
    for name, count in others.items():
        if name != (report.embedding_model or ""):
            used = f"the embeddings of {name}" if name else "no embeddings"
            yield f"For {counted(count, 'pick')}, the model used {used}."


def _recall(status: RecallStatus, work: Work) -> Iterator[str]:
    screening, coverage, test = status.screening, status.coverage, status.test
    outcome = (
        f"with {counted(coverage.found, 'relevant record')} found and {coverage.unread:,} unread"
    )
    if not coverage.unread:
        yield f"Screening left no record unread, and found {coverage.found:,} relevant."
    elif not len(screening.sequence):
        yield (
            "No stopping test was made, since nothing is on record as picked in order of "
            f"relevance or at random. The review stood {outcome}."
        )
    else:
        yield from _test(status, work)
        if test.may_stop:
            yield f"The hypothesis was rejected ({p_value(test.p_value)}) {outcome}."
        else:
            yield (
                f"The hypothesis was not rejected ({p_value(test.p_value)}) {outcome}, so the "
                "target is not shown to be reached."
            )
    if coverage.in_bulk:
        yield (
            f"The unread include the {coverage.in_bulk:,} labelled in bulk. Those could not be "
            "picked, so no test shows whether relevant records are among them."
        )
    if coverage.skipped:
        yield f"We skipped {counted(len(coverage.skipped), 'record')} without an answer."


def _test(status: RecallStatus, work: Work) -> Iterator[str]:
    screening, target = status.screening, percent(status.targets.recall)
    yield (
        f"We tested the hypothesis that recall was below {target} with the hypergeometric test of "
        f"Callaghan and Müller-Hansen (2020), on a sequence of "
        f"{counted(len(screening.sequence), 'pick')}, adjusted the p-value for repeated "
        f"testing, and required p < {LEVEL}."
    )
    during = [(c, count) for c, count in work.picks if c and c.gives_evidence]
    if len(during) < len(work.picks):
        yield "The sequence holds only picks on record as made in order of relevance or at random."
    if not status.trust.has_confidence_level:
        yield (
            f"Departing from that test, we allowed a pick to be up to {status.trust.most_credit:g} "
            "times as likely to be relevant as a random unread record, as far as the ranking had "
            "beaten chance. The result rests on that assumption and has no confidence level."
        )
    if (count := screening.batch_count) > 1:
        yield (
            f"As not all records could be picked throughout, they were tested in {count} "
            "batches. Their p-values were combined by Fisher’s method, for the least favourable "
            "spread of missed records among them."
        )
    if left_out := len(status.views[0].sequence) - len(screening.sequence):
        yield (
            f"We left out {counted(left_out, 'pick')} made while some records could not be "
            "picked, which gave the smaller p-value."
        )
    if work.waiting:
        yield "Where a further opinion was still due, the test went by the first."
    if screening.undecided:
        yield f"The test counted {counted(screening.undecided, 'undecided record')} as missed."

    yield from _earlier(
        "recall target", target, [((c.recall and percent(c.recall)) or "", n) for c, n in during]
    )
    yield from _earlier(
        "setting for trust in the ranking",
        f"“{status.trust.title}”",
        [(f"“{TRUSTS[c.trust].title}”" if c.trust else "", n) for c, n in during],
    )


def _earlier(setting: str, today: str, periods: list[tuple[str, int]]) -> Iterator[str]:
    """A setting's values during the picks, where it was not always today's. "" is unknown."""
    runs = [(value, sum(n for _, n in run)) for value, run in groupby(periods, lambda p: p[0])]
    if [value for value, _ in runs] != [today]:
        parts = [f"{value or 'not recorded'} for {counted(n, 'pick')}" for value, n in runs]
        afterwards = (
            f", and was set to {today} afterwards" if runs[-1][0] not in (today, "") else ""
        )
        yield f"The {setting} was {', then '.join(parts)}{afterwards}."


def _audit(question: Question, report: Report, latest: AuditStatus) -> Iterator[str]:
    audit, found = latest.audit, latest.findings
    threshold = "" if audit.threshold is None else f" and its threshold ({audit.threshold:g})"
    strata = "predicted class" if found.accuracy else "score"
    if audit.strata_column:
        strata = f"the labels in the column “{audit.strata_column}”"
    yield (
        f"We froze the model of {audit.labels_used:,} labels{threshold}, and then drew "
        f"{audit.size:,} of the {audit.unlabelled:,} unlabelled rows at random, stratified by "
        f"{strata}. The labelling screen did not show "
        "the model’s verdict on them. Estimates are weighted by the inclusion probabilities, with "
        "intervals from beta-binomial draws (after Webber, 2013)."
    )
    if found.unanswered:
        yield (
            f"Only {audit.size - found.unanswered:,} of the {audit.size:,} got a settled answer, "
            "so we give 95% intervals that allow for any answer to the rest."
        )
    if found.accuracy:
        yield f"Among the unlabelled rows, accuracy was {in_words(found.accuracy)}."
    else:
        figures = found.by_value[YES]
        yield (
            f"Among the unlabelled rows, precision was {in_words(figures.precision)}, recall "
            f"{in_words(figures.recall)} and F1 {in_words(figures.f1)}."
        )
        if not latest.is_of_other_rows and YES in question.classes.names:
            yield (
                f"The class “{question.classes.names[YES]}” made up {in_words(figures.share)} of "
                "the rows, labelled ones included."
            )
    if len(report.audits) > 1:
        yield f"This was the last of {len(report.audits)} finished audits."
    if latest.corrected:
        yield (
            f"Afterwards, {counted(latest.corrected, 'label')} of the sample changed, and the "
            "figures rest on the earlier answers."
        )
    if latest.is_of_other_rows:
        yield "The audit covered other rows than the question does now."
    if latest.is_of_other_classes:
        yield "The classes were changed after the audit."
    if latest.is_of_earlier_model:
        yield "These figures describe the frozen model, and not the final one."
    if latest.at_moved_threshold:
        moved = report.status.threshold
        yield f"The threshold was later moved to {moved:g}, and has not been audited there."


def _sums(pairs: Iterable[tuple[str, int]]) -> Counter[str]:
    sums: Counter[str] = Counter()
    for key, count in pairs:
        sums[key] += count
    return +sums
