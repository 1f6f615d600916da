import pytest

from halver.dates import DateOrder
from halver.documents import date_orders, removal
from halver.errors import UserError
from halver.store import filters
from halver.store.columns import values
from tests.support.tables import add_tables


def table(*cells):
    return [("text", "sent"), *((f"Sent on {cell} in {cells}", cell) for cell in cells)]


def where(study, *written):
    with study.database.read() as session:
        return list(filters.matching(session, study.project, filters.parsed(written, ["sent"])))


def days(study):
    with study.database.read() as session:
        sent = values.values_of(session, study.project, "sent")
    return list(map(str, sent.days[sent.codes]))


@pytest.mark.backend("sqlite")
def test_each_file_has_its_own_order_and_a_bound_any_spelling(study):
    add_tables(
        study,
        table("03/04/2024", "25/03/2024", ""),
        table("03/04/2024", "03/25/24 2:15 PM", "03/25/24 9:00 AM"),
    )
    assert days(study)[:4] == ["2024-04-03", "2024-03-25", "NaT", "2024-03-04"]
    assert where(study, "sent>=1 Apr 2024") == [0]
    assert where(study, "sent<=March 2024") == [1, 3, 4, 5]
    assert where(study, "sent=25.03.2024") == [1, 4, 5]
    assert where(study, "sent>=2024-03-25 12:00", "sent<=31/03/2024") == [4]
    with pytest.raises(UserError, match="Write 2024-04-03 or 2024-03-04"):
        where(study, "sent>=03/04/2024")
    with study.database.read() as session:
        column = values.values_of(session, study.project, "sent")
    assert column.ranks[column.codes].argsort().tolist() == [3, 1, 5, 4, 0, 2]
    assert study.export()[4]["sent"] == "03/25/24 2:15 PM"


@pytest.mark.parametrize("saved_from", [1, values.SAVED_FROM])
def test_dates_that_could_go_either_way_wait_for_an_answer(study, monkeypatch, saved_from):
    monkeypatch.setattr(values, "SAVED_FROM", saved_from)
    add_tables(study, table("2024-05-01"), table("03/04/2024", "01/02/2024"))
    workspace, project_id = study.workspace, study.project.id
    for use in (days, lambda s: where(s, "sent>=2024"), lambda s: where(s, "sent=2024-04-03")):
        with pytest.raises(UserError, match=r"“sent” of “1\.csv” could be day-first"):
            use(study)
    assert where(study, "sent=03/04/2024") == [1]
    removal.remove(workspace, project_id, [1, 2])
    assert where(study, "sent>=2024") == [0]
    removal.restore(workspace, project_id, [1, 2])
    with pytest.raises(UserError, match="day-first"):
        where(study, "sent>=2024")

    for order, later in [(DateOrder.DAY_FIRST, [0, 1]), (DateOrder.MONTH_FIRST, [0])]:
        date_orders.answer(workspace, project_id, "Sent", order)
        assert where(study, "sent>=2024-04") == later
    with study.database.read() as session:
        [asked] = date_orders.listed(session, study.project)
    assert (asked.file, asked.column, asked.order) == (2, "sent", "month-first")
