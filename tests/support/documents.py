"""Small PDFs, Word files and messages."""

import io
import zipfile

_LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<00><00>]"


def pdf_of(*pages, locked=False):
    """An empty line in a page's text is a gap between paragraphs."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", ""]
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    for text in pages:
        lines = "".join(f"({line})'" for line in text.split("\n"))
        stream = f"BT /F 11 Tf 14 TL 50 780 Td {lines} ET"
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F {font}>>>>"
            f"/Contents {len(objects) + 2} 0 R>>"
        )
        objects.append(f"<</Length {len(stream)}>>stream\n{stream}\nendstream")
    kids = " ".join(f"{number} 0 R" for number in range(3, len(objects), 2))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{number} 0 obj {each} endobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R{_LOCK * locked}>>\n%%EOF".encode("cp1252")


def word_of(*paragraphs):
    """A paragraph is a text, or its XML."""
    body = "".join(
        p if p[0] == "<" else f"<w:p><w:r><w:t>{p}</w:t></w:r></w:p>" for p in paragraphs
    )
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
        document = f'<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>'
        archive.writestr("word/document.xml", document)
    return out.getvalue()


def message_of(subject, body, headers=""):
    return (
        f"From: Ann <ann@example.org>\nTo: desk@example.org\nSubject: {subject}\n"
        f"Date: Mon, 04 Mar 2024 10:00:00 +0100\n{headers}\n{body}\n"
    )
