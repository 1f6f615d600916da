"""A worksheet that keeps a text such as `_x0041_x0042_`, which XlsxWriter turns into `_x0041B`.

Its rich strings are no way round that: in constant memory, they garble control characters.
"""

import re

from xlsxwriter.worksheet import Worksheet

# What XML cannot hold is written as _x001F_, so a text's own "_x0041" needs its "_" written so.
_ESCAPED = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


class ExactSheet(Worksheet):  # type: ignore[misc]
    @staticmethod
    def _escape_control_characters(value: object) -> str:
        return _ESCAPED.sub(lambda found: f"_x{ord(found[0]):04X}_", str(value))
