from halver.results.table import listing
from halver.results.table.columns import TableColumns
from halver.results.table.listing import DocumentQuery


def found(study, q, user=None, **more):
    """The positions of what a search lists."""
    with study.database.read() as session:
        columns = TableColumns(study.workspace, session, study.project, user)
        return listing.find(columns, DocumentQuery(q=q, **more)).page(0, 100)
