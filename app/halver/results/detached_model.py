"""A question's current model, with all that it needs to label texts by itself."""

from sqlalchemy.orm import Session

from halver.documents.sources import keeps_markup, text_columns_of
from halver.errors import ConflictError, UserError
from halver.learning.text_model import About, TextModel
from halver.selection.question_model import QuestionModel
from halver.store.projects import Question


def detached(
    session: Session, question: Question, model: QuestionModel, threshold: float | None
) -> TextModel:
    if question.follows:
        raise ConflictError("A question that follows another has no model: people read it all.")
    try:
        svms, parts = model.linear_models(), model.corpus.representation
    except ArithmeticError as error:
        raise UserError(f"The model could not be fitted: {error}.") from error
    if not svms or parts is None:
        raise ConflictError("There is no model until two classes have an example.")
    names = [question.classes.exported(value) for value in svms]
    columns = text_columns_of(session, question.project)
    about = About(
        question.key,
        names,
        threshold,
        len(model.labels),
        parts.embedding_recipe,
        columns,
        keeps_markup(session, question.project),
    )
    return TextModel(about, parts.featurizer, list(svms.values()), model.corpus.embed())
