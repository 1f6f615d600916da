"""Short ways to work in both stages of a review, through the API."""

import ctypes
import io

import pypdfium2
from pypdfium2 import raw

QUESTIONS = "/projects/news/questions"
SCREENING, FULL = f"{QUESTIONS}/label", f"{QUESTIONS}/full"


def pdf(*pages):
    """Each page is a text of one or more lines."""
    document = pypdfium2.PdfDocument.new()
    for text in pages:
        page = document.new_page(595, 842)
        for number, line in enumerate(text.splitlines()):
            added = raw.FPDFPageObj_NewTextObj(document, b"Helvetica", 14)
            letters = ctypes.create_string_buffer(f"{line}\0".encode("utf-16-le"))
            raw.FPDFText_SetText(added, ctypes.cast(letters, raw.FPDF_WIDESTRING))
            raw.FPDFPageObj_Transform(added, 1, 0, 0, 1, 50, 780 - 20 * number)
            raw.FPDFPage_InsertObject(page, added)
        page.gen_content()
    document.save(file := io.BytesIO())
    return file.getvalue()


class Stages:
    def __init__(self, study, web, **settings):
        self.study, self.web, self.api = study, web, web.api()
        stage = {"key": "full", "follows": "label", **settings}
        self.api.post(QUESTIONS, json=stage).raise_for_status()
        self.here = f"/questions/{study.question.id + 1}"

    def include(self, *positions):
        for position in positions:
            self.study.answer(position, True)

    def next(self, api=None):
        reply = (api or self.api).post(f"{FULL}/next")
        return None if reply.status_code in (204, 409) else int(reply.json()["id"])

    def assess(self, position, label="1", api=None, **more):
        url = f"{FULL}/labels/{position}"
        (api or self.api).put(url, json={"label": label, **more}).raise_for_status()

    def assess_all(self, api=None):
        asked = []
        while (position := self.next(api)) is not None:
            self.assess(position, api=api)
            asked.append(position)
        return asked

    def attach(self, position, content, name="paper.pdf"):
        return self.api.put(f"{FULL}/full-texts/{position}", files={"file": (name, content)})

    def counts(self):
        return self.api.get(f"{SCREENING}/prisma").raise_for_status().json()
