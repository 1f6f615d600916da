"""Flatten the nested exports of Label Studio, doccano and Argilla into columns."""

from typing import Any

from halver import exact_json
from halver.formats.names import unused_name
from halver.formats.table import Cell
from halver.formats.vocabulary import EXPORT_ID

# The kinds of Label Studio result that are about a whole document.
_VERDICTS = ("choices", "taxonomy", "rating")


def flattened(record: dict[str, Any]) -> dict[str, Cell]:
    if EXPORT_ID in record:
        return record
    is_task = record.keys() & {"annotations", "completions", "predictions"}
    if isinstance(record.get("data"), dict) and (
        is_task or record.keys() <= {"id", "data", "meta"}
    ):
        return _label_studio_task(record)
    if isinstance(record.get("fields"), dict) and isinstance(record.get("responses"), dict):
        answers = {  # Argilla's, which name who gave them
            question: _distinct([answer.get("value") for answer in _objects(given)])
            for question, given in record["responses"].items()
        }
        return record | {unused_name("answers", record, prefix="argilla_"): answers}
    # Early doccano wrote an object for each annotator's label.
    labels = [item["label"] for item in _objects(record.get("annotations")) if "label" in item]
    if labels and "text" in record and "label" not in record:
        return record | {"label": _distinct(labels)}
    return record


def shown_fields(columns: list[str]) -> list[str]:
    """The columns that Argilla shows to its annotators, if the records are Argilla's."""
    tops = {column.partition(".")[0] for column in columns}
    is_argilla = tops & {"responses", "suggestions"} and EXPORT_ID not in tops
    return [column for column in columns if column.startswith("fields.")] if is_argilla else []


def _label_studio_task(task: dict[str, Any]) -> dict[str, Cell]:
    """The user's own data, a column for each question, and the rest of the task."""
    cells: dict[str, Cell] = dict(task["data"])
    for question, labels in _labels(task).items():
        cells[unused_name(question, cells, prefix="label_")] = _distinct(labels)
    for name, value in task.items():
        if name != "data":
            cells[unused_name(name, cells, prefix="task_")] = value
    return cells


def _labels(task: dict[str, Any]) -> dict[str, list[Any]]:
    """What people chose. Skipped tasks and a model's predictions are not labels."""
    labels: dict[str, list[Any]] = {}
    for annotation in _objects(task.get("annotations") or task.get("completions")):
        results = [] if annotation.get("was_cancelled") else _objects(annotation.get("result"))
        for result in results:
            kind, value = result.get("type"), result.get("value")
            # A choice with a start is about one passage.
            if kind in _VERDICTS and isinstance(value, dict) and "start" not in value:
                chosen = value.get(kind, [])
                given = labels.setdefault(str(result.get("from_name", "label")), [])
                given += map(_leaf, chosen if isinstance(chosen, list) else [chosen])
    return labels


def _leaf(choice: Any) -> Any:
    """A taxonomy gives the whole path to a class."""
    return " / ".join(map(str, choice)) if isinstance(choice, list) else choice


def _distinct(labels: list[Any]) -> Cell:
    """The label that all agree on, or else a list of them."""
    distinct = list({exact_json.dumps(label): label for label in labels}.values())
    return distinct[0] if len(distinct) == 1 else distinct


def _objects(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
