from halver.results import chart_data
from tests.support.corpus import is_oil, stories


def test_a_word_is_not_called_telling_for_being_in_the_question(study):
    texts = [f"{text} {'concerning' * (n < 2)}" for n, text in enumerate(stories(300))]
    study.add_texts(texts).configure(prompt="Concerning what?", goal="find-all")
    for position in range(12):
        study.answer(position, position not in (0, 1) and is_oil(position))
    words = dict(chart_data.top_words(study.workspace, study.question)["1"])
    assert words
    assert "concerning" not in words
