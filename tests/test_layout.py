import re
from collections import Counter
from pathlib import Path

SOURCES = sorted((Path(__file__).parents[1] / "app" / "halver").rglob("*.py"))


def test_no_folder_holds_more_than_twenty_modules():
    sizes = Counter(path.parent for path in SOURCES)
    assert [folder.name for folder, size in sizes.items() if size > 20] == []


def test_no_two_classes_share_a_name():
    texts = (path.read_text(encoding="utf-8") for path in SOURCES)
    names = Counter(name for text in texts for name in re.findall(r"^class (\w+)", text, re.M))
    assert [name for name, count in names.items() if count > 1] == []
