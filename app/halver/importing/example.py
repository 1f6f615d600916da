"""A small project to try Halver on. A language model wrote its texts."""

from pathlib import Path

from halver.accounts import access
from halver.formats.columns.choice import ColumnChoice
from halver.importing import uploads
from halver.importing.plan import FilePlan, ImportPlan
from halver.projects import projects
from halver.projects.questions import QuestionSettings
from halver.store.imports import Import
from halver.store.people import User
from halver.workspace import Workspace

NAME = "Example: model-written hotel reviews"
QUESTION = QuestionSettings(prompt="Is this review about food or drink?")
PATH = Path(__file__).with_suffix(".csv")
_FILE = FilePlan(name=PATH.name, columns=ColumnChoice(text=["text"], id="id"))


def start(workspace: Workspace, user: User) -> Import:
    upload = uploads.new([_FILE.name], user)
    with workspace.database.write() as session:
        access.require_creator(session, user)
        project = projects.create(session, projects.free_name(session, NAME), user, QUESTION)
        with PATH.open("rb") as content:
            uploads.keep(workspace, upload, 0, content)
        uploads.start(session, upload, project, ImportPlan(files=[_FILE]))
    return upload
