from halver.learning.corpus import text_kernel
from halver.learning.estimates.label_errors import doubts
from tests.support.corpus import is_oil, stories


def test_only_the_slips_are_doubted():
    kernel, _ = text_kernel(stories(120))
    labels = {row: "oil" if is_oil(row) else "other" for row in range(100)}
    assert doubts(kernel, labels) == []
    found = doubts(kernel, labels | {8: "other", 13: "oil"})
    assert {(doubt.row, doubt.instead) for doubt in found} == {(8, "oil"), (13, "other")}
    assert doubts(kernel, {0: "oil", 4: "oil"}) == []
