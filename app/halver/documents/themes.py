"""The main themes of a question's documents, for a lead who does not know the classes yet."""

import re
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from halver.learning.features.featurizer import sample_rows
from halver.learning.features.themes import Cluster, find_themes
from halver.memo import Memo
from halver.selection.corpus import ProjectCorpus
from halver.store import documents
from halver.store.documents import Document
from halver.store.projects import Question
from halver.workspace import Workspace

USUAL_COUNT, MOST_THEMES = 12, 100
_EXAMPLES = 5
_SMALLEST_MEAN = 5
_REMEMBERED = 20
_HANDLE_OR_LINK = re.compile(r"@\w[\w.-]*|(?:https?://|\bwww\.)[!-~]+", re.IGNORECASE)

_found: WeakKeyDictionary[ProjectCorpus, Memo[list[Cluster]]] = WeakKeyDictionary()


class Theme(NamedTuple):
    name: str
    words: list[str]
    size: int
    share: float
    examples: list[Document]


class Themes(NamedTuple):
    themes: list[Theme]
    documents: int
    """Duplicates count once."""
    sampled: int
    uses_embeddings: bool


def find(workspace: Workspace, question: Question, count: int = USUAL_COUNT) -> Themes | None:
    """The largest first, from the features as far as they are made. None until there are any."""
    if not question.project.document_count:
        return None
    model = workspace.selection.model(question)
    if (parts := model.corpus.representation) is None:
        return None
    askable = np.flatnonzero(model.askable)
    rows = askable[sample_rows(len(askable))]
    count = min(count, max(2, len(rows) // _SMALLEST_MEAN))

    def cluster() -> list[Cluster]:
        with workspace.database.read() as session:
            read = documents.at_positions(session, question.project, rows.tolist())
        # The texts only name the themes. It is the features that group them.
        texts = [_HANDLE_OR_LINK.sub(" ", each.text) for each in read]
        return find_themes(parts.features.take(rows), texts, parts.featurizer.language, count)

    memo = _found.setdefault(model.corpus, Memo(_REMEMBERED))
    clusters = memo.get((rows.tobytes(), count), cluster)
    themes = []
    with workspace.database.read() as session:
        for number, (members, words) in enumerate(clusters, 1):
            # The most typical are much alike, so the examples are spread over the nearer half.
            shown = members[:: max(1, len(members) // (2 * _EXAMPLES))][:_EXAMPLES]
            examples = documents.at_positions(session, question.project, rows[shown].tolist())
            name = ", ".join(words[:2]).capitalize()[:100] or f"Theme {number}"
            share = len(members) / len(rows)
            themes.append(Theme(name, words, round(share * len(askable)), share, examples))
    return Themes(themes, len(askable), len(rows), parts.embedding_model is not None)
