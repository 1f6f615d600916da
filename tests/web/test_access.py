"""Walks every route as a stranger, an outsider, an annotator and a lead."""

import re
from enum import IntEnum

import pytest
from fastapi.routing import iter_route_contexts

from halver.learning.goals import GOALS
from halver.projects import projects, questions
from halver.projects.questions import QuestionSettings
from halver.store.projects import Role
from tests.support.corpus import stories, write_texts


class Who(IntEnum):
    STRANGER = 0
    OUTSIDER = 1
    ANNOTATOR = 2
    LEAD = 3
    ADMIN = 4


# The least that a route asks of its caller, in the order of the walk. Q, P, A and AQ stand for
# the addresses of a question's and a project's pages, and of the same two in the API.
NEEDS = {
    Who.STRANGER: """
        GET /healthz, GET /openapi.json, GET /docs, GET /join/{secret}, POST /join/{secret},
        GET /sign-in, POST /sign-in, GET /sign-in/{link}, GET /sign-in/{link}/ask""",
    Who.ADMIN: "GET /people, POST /people/{user_id}/link, POST /people/{user_id}/lock-out",
    Who.ANNOTATOR: """
        GET Q/label, POST Q/label, POST Q/undo, POST Q/unskip, GET Q/text/{position},
        POST Q/others/{other_id},
        GET Q/documents, GET Q/documents/{position}, POST Q/answers,
        GET Q/documents/{position}/text,
        GET Q/full-texts, POST Q/full-texts, GET Q/awaiting, GET Q/full-texts/{position},
        POST Q/full-texts/{position}, POST Q/full-texts/{position}/remove,
        POST Q/full-texts/{position}/not-retrieved, GET Q/full-texts/{position}/file,
        GET Q/full-texts/{position}/pages/{number}, GET AQ/full-texts, POST AQ/full-texts,
        GET AQ/full-texts/{id:path}, PUT AQ/full-texts/{id:path}, DELETE AQ/full-texts/{id:path},
        PUT AQ/not-retrieved/{id:path}, DELETE AQ/not-retrieved/{id:path},
        GET A, GET A/documents, GET A/questions, POST AQ/next,
        PUT AQ/labels/{id:path}, PUT AQ/skips/{id:path}, PUT AQ/unsure/{id:path}""",
    Who.LEAD: """
        POST /example, GET /archives, POST /archives, POST /uploads, POST P/uploads,
        GET /uploads/{import_id}, POST /uploads/{import_id}, POST /uploads/{import_id}/preview,
        POST /uploads/{import_id}/again,
        GET Q, GET Q/charts, GET Q/suspected-errors, GET Q/report, GET Q/model,
        GET Q/status, GET Q/class-counts, GET Q/words, GET Q/export, GET Q/grade,
        GET Q/audits/{number}, GET Q/audits/{number}/shares, GET Q/audits/{number}/shares/export,
        GET AQ/audits/{number}/shares, GET AQ/audits/{number}/grade,
        POST Q/recall-target, GET Q/threshold, POST Q/threshold,
        GET Q/audits, POST Q/audits, GET Q/audits/{number}/export,
        POST Q/audits/{number}/finish, POST Q/audits/{number}/cancel,
        GET Q/data, POST Q/columns, POST Q/filter, GET P/export, GET P/answers, GET P/archive,
        POST Q/remove, POST Q/remove-selected,
        POST Q/restore, GET Q/removed, POST Q/text-columns,
        GET Q/dates, POST Q/dates,
        POST A/remove, POST A/restore, GET A/removed, PUT A/text-columns, GET A/dates, PUT A/dates,
        GET Q/merges, POST Q/merges, POST Q/merges/{position},
        GET Q/settings, POST Q/settings, POST Q/another,
        GET Q/themes, POST Q/themes, GET AQ/themes,
        POST Q/classes, GET Q/classes/{value}, POST Q/classes/{value}/rename,
        POST Q/classes/{value}/merge, POST Q/classes/{value}/remove, POST Q/classes/{value}/restore,
        GET AQ/classes, POST AQ/classes, POST AQ/classes/merge, POST AQ/classes/remove,
        POST AQ/classes/restore, POST Q/hide, POST Q/delete, POST Q/deleted/undelete,
        POST Q/deleted/purge, DELETE AQ, POST AQ/undelete, POST AQ/purge,
        GET Q/team, POST Q/team/overlap, GET Q/disputes, POST Q/disputes/{position},
        POST Q/team/invitations, POST Q/team/invitations/{secret_hash}/withdraw,
        POST Q/team/members/{user_id}/role, POST Q/team/members/{user_id}/remove,
        POST /api/v1/archives, POST /api/v1/uploads, POST A/uploads,
        GET /api/v1/uploads/{import_id}, PUT /api/v1/uploads/{import_id}/files/{number},
        POST /api/v1/uploads/{import_id}/import,
        GET A/sources, GET A/columns, PUT A/columns, GET A/export, GET A/answers, GET A/archive,
        GET A/merges, POST A/merges, PUT A/merges/{id:path},
        POST A/questions, PATCH AQ, PUT AQ/filter, GET AQ/predictions, POST AQ/predict,
        GET Q/table-export, POST Q/batches, POST Q/batches/{batch}/undo,
        PATCH AQ/reasons, POST Q/reasons, POST Q/highlights,
        POST AQ/batches, DELETE AQ/batches/{batch},
        GET Q/prisma, GET Q/prisma.svg, POST Q/full-text-stage, GET Q/update, POST Q/update,
        GET AQ/prisma, GET AQ/prisma.svg, POST AQ/full-text-stage, GET AQ/update, PUT AQ/update,
        GET AQ/model, GET AQ/targets, PATCH AQ/targets,
        GET AQ/audit-plan, GET AQ/audits, POST AQ/audits, GET AQ/audits/{number}/export,
        POST AQ/audits/{number}/finish, DELETE AQ/audits/{number},
        POST P/purge, POST A/purge, POST P/delete, POST P/undelete, DELETE A, POST A/undelete""",
    Who.OUTSIDER: """
        GET /, POST /join/{secret}/as-me, GET /account, POST /account/password,
        POST /account/tokens, POST /account/revoke/{secret_hash}, POST /account/sign-out""",
}
PREFIXES = {
    "Q": "/questions/{question_id}",
    "P": "/projects/{project_id}",
    "A": "/api/v1/projects/{project}",
    "AQ": "/api/v1/projects/{project}/questions/{question}",
}
ROUTES = {
    (method, PREFIXES.get(prefix, "") + path): who
    for who, listed in NEEDS.items()
    for method, prefix, path in re.findall(r"([A-Z]+) ([A-Z]*)([^,\s]*)", listed)
}
REFUSALS = ("no such project", "Only a", "token is needed", "no longer here")


def is_refused(reply):
    if reply.is_redirect:  # signing out leads there too, but takes the cookie back
        return (
            reply.headers["location"].startswith("/sign-in") and "set-cookie" not in reply.headers
        )
    return reply.status_code in (401, 403, 404) and any(words in reply.text for words in REFUSALS)


def _path(route, values):
    return re.sub(r"\{(\w+).*?\}", lambda match: str(values.get(match[1], 1)), route)


def test_every_route_is_listed_here(web):
    served = {
        (method, route.path)
        for route in iter_route_contexts(web.app.routes)
        for method in (route.methods or set()) - {"HEAD"}
    }
    assert served == set(ROUTES)


def test_each_route_admits_exactly_whom_it_should(study, web, tmp_path):
    study.add_texts(stories(8))
    people = {
        Who.OUTSIDER: study.add_user("Outsider"),
        Who.ANNOTATOR: study.add_user("Annotator", Role.ANNOTATOR),
        Who.LEAD: study.add_user("Project lead", Role.LEAD),
    }
    clients = {Who.STRANGER: web.stranger()}
    for who, user in people.items():
        clients[who] = web.browser(user)
        clients[who].headers["Authorization"] = f"Bearer {study.secret(user)}"
    file = {"file": write_texts(tmp_path / "more.csv", stories(2)).read_bytes()}
    values = {
        "question_id": study.question.id,
        "project_id": study.project.id,
        "project": "news",
        "question": "label",
        "other_id": 0,
        "user_id": study.add_user("Bystander", Role.ANNOTATOR).id,
        "import_id": clients[Who.LEAD]
        .post("/uploads", files=file)
        .headers["location"]
        .split("/")[-1],
    }

    wrong = []
    for (method, route), least in ROUTES.items():
        path = _path(route, values)
        for who, client in clients.items():
            reply = client.request(method, path, json={} if "/api/" in path else None)
            if reply.status_code >= 500 or is_refused(reply) != (who < least):
                wrong.append((who.name, method, route, reply.status_code))
    assert not wrong


@pytest.mark.backend("sqlite")
@pytest.mark.parametrize("goal", GOALS)
def test_no_page_fails_before_the_first_documents_are_in(study, web, goal):
    client = web.browser()
    client.headers["Authorization"] = f"Bearer {study.secret(study.lead)}"
    with study.database.write() as session:
        project = projects.create(session, "empty", study.lead, QuestionSettings(goal=goal))
        [question] = questions.visible(session, project, True)
    values = {"project": "empty", "question": "label"}
    values |= {"project_id": project.id, "question_id": question.id}
    paths = [_path(route, values) for method, route in ROUTES if method == "GET"]
    paths += [f"/questions/{question.id}/charts?name={name}" for name in ("changes", "labels")]
    assert client.get(f"/questions/{question.id}").status_code == 200
    assert [path for path in paths if client.get(path).status_code >= 500] == []
