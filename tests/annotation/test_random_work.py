"""Random work by three people, after which every view of it must tell the same story."""

import json
import random
from collections import Counter, defaultdict
from contextlib import suppress

import pytest

from halver.accounts import members
from halver.annotation import progress, undo
from halver.errors import UserError
from halver.projects import class_merges, questions
from halver.results.export import answer_log
from halver.results.table.answer_columns import AnswerColumns
from halver.store.answers import Kind
from halver.store.projects import Role
from tests.support.corpus import stories

DOCUMENTS, STEPS = 7, 70
FROM_FILE = {0: "1", 1: "0"}


def log_of(study):
    chunks = answer_log.export(study.workspace, study.project, "jsonl").chunks
    return [json.loads(line) for line in b"".join(chunks).splitlines()]


def as_it_counts(row):
    """An answer in a removed class says "", and one in a merged class says the other."""
    said = (row.get("counts_as", row["label"]) or "") if row["label"] else row["kind"]
    return row | {"label": said}


def replay(rows, answers_needed):
    """One document's label, its standing decision and each person's answer, as the manual says."""
    undone = {row["replaces"] for row in rows if row["kind"] == "undo"}
    imported = decision = None
    own, opinion_since = {}, {}
    for row in rows:
        if row["answer"] in undone or row["kind"] == "undo":
            continue
        person, said = row["person"], row["label"]
        if row["kind"] == "decision":
            decision = row
        elif person is None:
            imported = said
        elif person not in own or own[person] != said:
            own[person], opinion_since[person] = said, row
    own = {person: said for person, said in own.items() if said}
    decision = decision if decision and decision["label"] else None
    opinions = {person: said for person, said in own.items() if said != "skip"}
    if decision and decision["person"] in opinions:
        since = opinion_since[decision["person"]]
        is_later = since["answer"] > decision["answer"] and since["role"] == "lead"
        if is_later and opinions[decision["person"]] != decision["label"]:
            decision = None
    if decision:
        return decision["label"], decision["label"], own
    said = set(opinions.values())
    if imported and all(opinion_since[person]["role"] != "lead" for person in opinions):
        said.add(imported)
    is_enough = len(opinions) >= answers_needed or imported in said
    return (said.pop() if len(said) == 1 and is_enough and "unsure" not in said else ""), None, own


class Team:
    def __init__(self, study, rng):
        self.study, self.rng = study, rng
        rows = [(n, text, FROM_FILE.get(n, "")) for n, text in enumerate(stories(DOCUMENTS))]
        study.add_rows([("id", "text", "known"), *rows], label="known")
        self.roles = {study.add_user(name, Role.ANNOTATOR): Role.ANNOTATOR for name in "AB"}
        self.people = [study.lead, *self.roles]
        study.configure(classes=["Yes", "No", *rng.sample("ABC", rng.randrange(4))])
        self.new_names = (f"Class {n}" for n in range(1000))

    def any_class(self):
        return self.rng.choice(list(self.study.question.classes.names))

    def answer(self):
        value = self.rng.choice([self.any_class()] * 5 + [Kind.SKIP, Kind.UNSURE])
        note = self.rng.choice(["", "", "A note"])
        position, person = self.rng.randrange(DOCUMENTS), self.rng.choice(self.people)
        self.study.answer(position, value, person, note=note)

    def undo(self):
        person, before = self.rng.choice(self.people), log_of(self.study)
        undone = {row["replaces"] for row in before if row["kind"] == "undo"}
        kinds = ["label", "skip", "unsure", *["decision"] * (person in self.leads)]
        own = [r["answer"] for r in before if r["person"] == person.name and r["kind"] in kinds]
        self.study.undo(person)
        if any(row.get("counts_as", True) is None and row["label"] for row in before):
            return  # answers in a removed class are passed over
        taken_back = [row["replaces"] for row in log_of(self.study)[len(before) :]]
        assert taken_back == [each for each in own if each not in undone][-1:]

    @property
    def leads(self):
        return [each for each in self.people if self.roles.get(each, Role.LEAD) is Role.LEAD]

    def bring_back_skipped(self):
        question = self.study.question
        with self.study.database.write() as session:
            undo.bring_back_skipped(session, question, self.rng.choice(self.people))

    def decide(self):
        lead = self.rng.choice(self.leads)
        self.study.decide(self.rng.randrange(DOCUMENTS), self.any_class(), lead)

    def change_role(self):
        person, project = self.rng.choice(list(self.roles)), self.study.project
        self.roles[person] = role = self.rng.choice(list(Role))
        with self.study.database.write() as session:
            members.change_role(session, project, self.study.lead, person.id, role)

    def change_answers_needed(self):
        self.study.configure(answers_needed=self.rng.choice([1, 1, 2]))

    def change_classes(self):
        """Adds, removes or moves one. No answer may then have another name."""
        question, names = self.study.question, list(self.study.question.class_names)
        moved = names.pop(self.rng.randrange(len(names)))
        for name in self.rng.choice([[], [moved], [moved, next(self.new_names)]]):
            names.insert(self.rng.randint(0, len(names)), name)
        before = self.named_answers(question)
        with suppress(UserError):
            self.study.configure(classes=names)
        assert self.named_answers(self.study.question) == before

    def named_answers(self, question):
        names = question.classes.names if question.classes.are_two else {}
        return [names.get(row["label"], row["label"]) for row in log_of(self.study)]

    def retire_class(self):
        """Merges or removes one, and sometimes brings it straight back."""
        study, value = self.study, self.any_class()
        before = self.named_answers(study.question), study.labels()
        with suppress(UserError), study.database.write() as session:
            question = questions.locked(session, study.question)
            if self.rng.random() < 0.5:
                class_merges.merge(session, question, value, self.any_class())
            else:
                class_merges.remove(session, question, value)
        assert self.named_answers(study.question) == before[0]
        if value in study.question.classes.former and self.rng.random() < 0.3:
            self.restore_class(value)
            assert study.labels() == before[1]

    def restore_class(self, value=None):
        if former := list(self.study.question.classes.former):
            with self.study.database.write() as session:
                question = questions.locked(session, self.study.question)
                class_merges.restore(session, question, value or self.rng.choice(former))

    def check(self):
        study, question, by_document = self.study, self.study.question, defaultdict(list)
        exported = question.classes.exported
        for row in log_of(study):
            by_document[int(row["halver_id"])].append(as_it_counts(row))
        replayed = {n: replay(by_document[n], question.answers_needed) for n in range(DOCUMENTS)}
        labels = {n: label for n, (label, _, _) in replayed.items() if label}
        assert {int(r["halver_id"]): r["label"] for r in study.export(False)} == labels

        with study.database.read() as session:
            counts = +progress.tally(session, question).by_value
            assert {exported(v): n for v, n in counts.items()} == Counter(labels.values())
            for person in self.people:
                wanted = {
                    n: own[person.name]
                    if own[person.name] == "skip"
                    else decided or own[person.name]
                    for n, (_, decided, own) in replayed.items()
                    if person.name in own
                }
                own = AnswerColumns(session, question, {}).own(person)
                shown = {row: own.at(row) for row, code in enumerate(own.codes) if code}
                assert shown == wanted
                own_counts = progress.own_tally(session, question, person).by_value
                for value, _ in question.classes:
                    count = list(wanted.values()).count(exported(value))
                    assert own_counts[value] == count


@pytest.mark.parametrize("seed", range(3))
def test_history_counts_export_and_log_agree(study, seed):
    team = Team(study, rng := random.Random(seed))
    acts = [team.answer] * 6 + [team.undo] * 3 + [team.decide, team.change_role] * 2
    acts += [team.bring_back_skipped, team.change_answers_needed, team.change_classes]
    acts += [team.retire_class] * 2 + [team.restore_class]
    for _ in range(STEPS):
        rng.choice(acts)()
        team.check()
