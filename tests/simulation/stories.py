"""A small seeded corpus whose classes overlap."""

import csv

import numpy as np

from halver.simulation import Documents, Plan
from halver.simulation.run import Experiment

TOPICS = {
    "oil": "oil barrel crude opec refinery pipeline drilling petrol tanker fuel",
    "grain": "wheat corn harvest crop acre farmer barley drought silo bushel",
    "money": "bank rate dollar yen loan bond credit currency deposit treasury",
    "ships": "port cargo vessel dock freight canal crew strike anchor convoy",
}
_EVERY_WORD = " ".join(TOPICS.values()).split()


def stories(size=160, seed=0):
    """Texts, and the topic of each."""
    rng = np.random.default_rng(seed)
    topics = rng.choice(list(TOPICS), size).tolist()
    texts = [
        " ".join([*rng.choice(TOPICS[topic].split(), 5), *rng.choice(_EVERY_WORD, 6)])
        for topic in topics
    ]
    return texts, topics


TEXTS, _TOPIC_OF = stories()
DOCUMENTS = Documents(TEXTS)
IS_OIL = np.array(_TOPIC_OF) == "oil"


def plan(**changes):
    return Plan(**{"features": "stems", "labels": 20, "runs": 2, "random_reach": 1, **changes})


def drawn(number=0, **changes):
    wanted = plan(**changes)
    kernels = {p: DOCUMENTS.kernel("stems", wanted.kernel, p) for p in wanted.kernel_parameters}
    return Experiment(wanted, IS_OIL, None, kernels, DOCUMENTS.counts).draw(number)


def write_news(folder):
    with (folder / "news.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("text", "topic"), *zip(TEXTS, _TOPIC_OF, strict=True)])
