"""Which encoding a file's bytes are in."""

import codecs

import chardet

from halver.errors import UserError
from halver.formats.table import Guess

SAVE_AS_CSV = 'save it as "CSV UTF-8" and upload that'
SAMPLE_BYTES = 4 * 1024**2

_USUAL = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European (Windows)",
    "mac-roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
    "cp1250": "Central European (Windows)",
    "cp1257": "Baltic (Windows)",
    "cp1251": "Cyrillic (Windows)",
    "cp1253": "Greek (Windows)",
    "cp1254": "Turkish (Windows)",
    "cp1255": "Hebrew (Windows)",
    "cp1256": "Arabic (Windows)",
    "cp874": "Thai (Windows)",
    "gb18030": "Simplified Chinese (GB18030)",
    "cp950": "Traditional Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (Windows)",
}


def detect_encoding(sample: bytes) -> str:
    """The encoding of a sample, of which `SAMPLE_BYTES` are looked at."""
    encoding = chardet.detect(
        sample,
        max_bytes=SAMPLE_BYTES,
        encoding_era=chardet.EncodingEra.ALL & ~chardet.EncodingEra.MAINFRAME,
        prefer_superset=True,
        compat_names=False,
        # These spell other scripts in plain ASCII, so ordinary text can pass for them.
        exclude_encodings=["hz", "utf-7"],
    )["encoding"]
    if encoding is None:
        raise UserError(f"The file is not text that Halver can read: {SAVE_AS_CSV}.")
    if not encoding.startswith(("utf-16", "utf-32", "iso2022")):
        encoding = unicode_encoding(sample) or encoding
    return codecs.lookup(encoding).name.removesuffix("-sig")


def unicode_encoding(data: bytes) -> str | None:
    """One stray byte rules UTF-8 out for chardet, and every other accent would be misread."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    text = data.decode(errors="ignore")
    accents = len(text) - len(text.encode("ascii", errors="ignore"))
    return "utf-8-sig" if accents >= len(data) - len(text.encode()) else None


def encoding_guess(encoding: str) -> Guess:
    return Guess("encoding", "Encoding", encoding, list(({encoding: encoding} | _USUAL).items()))


def encoding_notes(encoding: str, subject: str = "The file") -> list[str]:
    """Older encodings can only be guessed, and a wrong guess is for the user to see."""
    if encoding.startswith("utf"):
        return []
    return [
        f"{subject} is not in UTF-8 and was read as {encoding}; "
        "if any letters look wrong, choose another encoding."
    ]
