"""How well themes match a corpus's true classes: `python -m benchmarks.themes CORPORA`."""

import sys
from collections import Counter
from pathlib import Path

from benchmarks import corpora
from halver.learning.corpus import featurize
from halver.learning.features.blocks import Features
from halver.learning.features.themes import find_themes

_CASES = {"banking77": (2000, [12, 77]), "agnews": (1200, [4, 12]), "zh-waimai": (1500, [12])}


def main(folder: Path) -> None:
    for name, (size, counts) in _CASES.items():
        corpus = corpora.Corpus(corpora.load(folder, name).documents[:size])
        texts, truth = corpus.texts, [document.labels[0] for document in corpus.documents]
        made = featurize(texts, embeddings=None)
        words = Features(made.features.sparse, {"topics": made.features.dense["topics"]})
        for count in counts:
            line = f"{name}, {count} themes: {max(Counter(truth).values()) / size:.0%} in one class"
            for kind, features in {"words": words, "embeddings": made.features}.items():
                found = find_themes(features, texts, made.featurizer.language, count)
                pure = sum(max(Counter(truth[row] for row in each.rows).values()) for each in found)
                line += f", {pure / size:.0%} purity with {kind}"
            print(line)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
