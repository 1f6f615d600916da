"""Short ways to set a project up and work in it."""

import json

from halver.accounts import credentials, users
from halver.annotation import answers, decisions, labels, undo
from halver.assignment import tasks
from halver.formats.columns.choice import choose_columns
from halver.formats.readers import open_table
from halver.importing.opened import OpenedFile
from halver.importing.plan import FilePlan, LabelPlan
from halver.importing.run import import_files
from halver.projects import projects, questions
from halver.results.export import exporting
from halver.store.answers import Kind
from halver.store.people import CredentialKind
from halver.store.projects import Member
from tests.support.corpus import write_csv


class Study:
    """The project "news", and an admin called Lead."""

    def __init__(self, workspace, folder):
        self.workspace, self.database, self.folder = workspace, workspace.database, folder
        with self.database.write() as session:
            self.lead = users.find(session, "Lead") or users.add(session, "Lead", is_admin=True)

    def add_rows(self, rows, **columns):
        return self.add_file(write_csv(self.folder / "rows.csv", rows), **columns)

    def add_texts(self, texts):
        self.add_rows([("id", "text"), *enumerate(texts)])
        return self

    def add_file(self, path, project="news", **columns):
        table = open_table(path, path.name)
        plan = FilePlan(name=path.name, columns=choose_columns(table, **columns))
        return import_files(self.workspace, [OpenedFile(path, plan, table)], project, LabelPlan())

    def add_user(self, name, role=None):
        project = self.project if role else None
        with self.database.write() as session:
            user = users.add(session, name)
            if role:
                session.add(Member(project_id=project.id, user_id=user.id, role=role))
        return user

    def secret(self, user=None, kind=CredentialKind.TOKEN):
        with self.database.write() as session:
            return credentials.issue(session, (user or self.lead).id, kind)

    @property
    def project(self):
        with self.database.read() as session:
            return projects.named(session, "news")

    @property
    def question(self):
        with self.database.read() as session:
            return questions.of_project(session, projects.named(session, "news"))[0]

    def configure(self, **settings):
        question = self.question
        with self.database.write() as session:
            questions.configure(
                session, questions.locked(session, question), questions.QuestionSettings(**settings)
            )

    def task(self, user=None):
        return tasks.next_task(self.workspace, self.question, user or self.lead)

    def next(self, user=None):
        return self.task(user).document.position

    def answer(self, position, value, user=None, seen=None, note=None, reason=None):
        """`value` is a class's value, true or false, or a `Kind` such as a skip."""
        question = self.question
        if isinstance(value, bool):
            value = str(int(value))
        kind, value = (value, None) if isinstance(value, Kind) else (Kind.LABEL, value)
        with self.database.write() as session:
            answers.give(
                session,
                question,
                user or self.lead,
                answers.Given(position, kind, value, seen, note, reason),
            )

    def decide(self, position, value, lead=None, seen=None, reason=None):
        question = self.question
        with self.database.write() as session:
            who, revision = lead or self.lead, labels.lock(session, question)
            return decisions.store(session, question, who, position, value, reason, revision, seen)

    def undo(self, user=None, answer_id=None):
        """Gives the position of what was taken back."""
        question, user = self.question, user or self.lead
        with self.database.write() as session:
            answer_id = answer_id or undo.latest_id(session, question.project, user)
            undone = undo.undo(session, question, user, answer_id)
        return undone and undone.position

    def export(self, everything=True):
        chunks = exporting.export(self.workspace, self.project, "jsonl", everything).chunks
        return [json.loads(line) for line in b"".join(chunks).splitlines()]

    def labels(self):
        return [row["label"] for row in self.export()]
