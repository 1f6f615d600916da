import pytest

from tests.support.corpus import stories
from tests.support.stages import Stages


@pytest.fixture
def stages(study, web):
    """A screening of 40 stories, and a full-text stage that follows it."""
    study.add_texts(stories(40)).configure(goal="find-all")
    return Stages(study, web)
