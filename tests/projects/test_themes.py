from itertools import combinations

import pytest

from halver.learning.corpus import featurize
from halver.learning.features.themes import find_themes
from tests.support.web import words

API = "/projects/news/questions/label"
SUBJECTS = [
    ["oil", "barrel", "crude", "opec", "refinery", "pipeline"],
    ["wheat", "harvest", "corn", "farmer", "crop", "barley"],
    ["goal", "match", "league", "striker", "coach", "referee"],
]


def texts_on(subjects):
    return ["The news: " + " ".join(some) for each in subjects for some in combinations(each, 3)]


def test_themes_find_the_subjects_and_store_nothing(study, web):
    study.add_texts(texts_on(SUBJECTS))
    api = web.api()
    found = api.get(f"{API}/themes?count=3").json()
    assert sorted(sorted(theme["words"]) for theme in found["themes"]) == sorted(
        map(sorted, SUBJECTS)
    )
    assert [theme["size"] for theme in found["themes"]] == [20, 20, 20]
    for theme in found["themes"]:
        assert len({int(each["id"]) // 20 for each in theme["examples"]}) == 1
    study.workspace.selection.release_idle(0)
    assert api.get(f"{API}/themes?count=3").json() == found
    assert len(api.get(f"{API}/themes?count=6").json()["themes"]) == 6
    assert (study.question.class_names, set(study.labels())) == (["Yes", "No"], {""})


def test_a_theme_becomes_a_class_with_only_the_ticked_examples(study, web):
    study.add_texts(texts_on(SUBJECTS)).configure(prompt="What is it about?")
    browser, url = web.browser(), f"/questions/{study.question.id}/themes"
    assert "12 themes in 60 documents" in words(browser.get(url))
    assert "is now a class" in words(browser.post(url, data={"name": "Oil", "example": [0, 1]}))
    assert "is now a class" in words(browser.post(url, data={"name": "Grain"}))
    assert "a class already" in words(browser.post(url, data={"name": "oil", "example": [1, 2]}))
    assert browser.post(url, data={"name": "Sport", "example": [60]}).status_code == 404
    assert study.question.class_names == ["Oil", "Grain", "Other"]
    assert study.labels() == ["Oil"] * 3 + [""] * 57


def test_handles_and_links_name_no_theme(study, web):
    for subject, noise in zip(
        SUBJECTS, ["@big_oil", "https://t.co/farms", "WWW.fans.org/x"], strict=True
    ):
        study.add_texts([f"{noise} {text}" for text in texts_on([subject])])
    found = web.api().get(f"{API}/themes?count=3").json()["themes"]
    assert sorted(sorted(theme["words"]) for theme in found) == sorted(map(sorted, SUBJECTS))
    assert any(theme["examples"][0]["text"].startswith("@big_oil") for theme in found)


def test_text_without_spaces_gets_whole_words():
    speed = ["速度很快", "速度很慢", "速度一般", "司机", "骑士"]
    rice = ["米饭太少", "米饭太硬", "米饭凉了", "青菜", "豆腐"]
    texts = texts_on([speed, rice])
    corpus = featurize(texts)
    found = find_themes(corpus.features, texts, corpus.featurizer.language, 2)
    typical = {word for each in found for word in each.words}
    assert {"速度", "米饭", "司机", "豆腐"} <= typical
    assert typical.isdisjoint(["速", "度很", "饭太"])


@pytest.mark.parametrize(
    "texts", [["one"], ["@ann", "@bob"], ["same", "same", "Same!"], ["1", "2", "?", "🙂"]]
)
def test_a_tiny_corpus_gets_a_page(study, web, texts):
    study.add_texts(texts)
    assert "theme" in words(web.browser().get(f"/questions/{study.question.id}/themes"))
