from halver.learning.corpus import text_kernel
from halver.learning.estimates.label_errors import find_label_errors
from tests.support.corpus import is_oil, stories


def test_only_the_slips_are_suspected():
    kernel, _ = text_kernel(stories(120))
    labels = {row: "oil" if is_oil(row) else "other" for row in range(100)}
    assert find_label_errors(kernel, labels) == []
    found = find_label_errors(kernel, labels | {8: "other", 13: "oil"})
    assert {(error.row, error.instead) for error in found} == {(8, "oil"), (13, "other")}
    assert find_label_errors(kernel, {0: "oil", 4: "oil"}) == []
