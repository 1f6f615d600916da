import io
import zipfile

import pytest

from halver.errors import UserError
from halver.formats.options import ReadOptions
from halver.formats.readers import open_table
from halver.formats.table import ExportTable
from halver.formats.writers import WRITERS


@pytest.fixture(scope="session")
def opened(tmp_path_factory):
    """Open text or bytes as an upload, which is stored without its extension."""

    def open_upload(content, name="corpus.csv", **options):
        path = tmp_path_factory.mktemp("upload") / "stored"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return open_table(path, name, ReadOptions(**options))

    return open_upload


@pytest.fixture(scope="session")
def values(opened):
    """The column names, then each row's values."""

    def read(content, name="corpus.csv", **options):
        table = opened(content, name, **options)
        return [table.columns, *([row.cells[c] for c in table.columns] for row in table.rows())]

    return read


@pytest.fixture(scope="session")
def refusal(opened):
    def message(content, name="corpus.csv", **options):
        with pytest.raises(UserError) as caught:
            opened(content, name, **options)
        return str(caught.value)

    return message


@pytest.fixture(scope="session")
def records(opened):
    def read(content, name="corpus.csv", **options):
        return [row.cells for row in opened(content, name, **options).rows()]

    return read


@pytest.fixture(scope="session")
def written():
    """Write a table whose first row is its header."""
    return lambda extension, table, **roles: b"".join(
        WRITERS[extension].write(ExportTable(table[0], table[1:], **roles))
    )


@pytest.fixture(scope="session")
def zipped():
    def pack(files, method=zipfile.ZIP_DEFLATED):
        out = io.BytesIO()
        with zipfile.ZipFile(out, "w", method) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return out.getvalue()

    return pack
