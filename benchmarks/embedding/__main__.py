"""Time Halver's embedder and sentence-transformers on the same texts, tokens and cores.

Neither's loading is timed. The exit status is 1 unless Halver takes at most half the CPU time.
"""

import argparse
import json
import random
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from benchmarks import corpora
from benchmarks.tables import print_line
from halver.learning.embeddings.choice import ENGLISH_MODEL
from halver.learning.embeddings.download import fetch_model
from halver.learning.embeddings.embedder import Embedder

_SAMPLES = {"tweets-emoji": 1280, "agnews": 640, "imdb": 320}
_TIMES_AS_QUICK = 2
_THEIR_SCRIPT = Path(__file__).with_name("in_their_environment.py")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.embedding", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of corpora")
    parser.add_argument("python", help="the Python that has sentence-transformers")
    parser.add_argument("--model", default=ENGLISH_MODEL)
    parser.add_argument("--threads", type=int, default=1)
    args = parser.parse_args()
    texts = {
        name: random.Random(0).sample(corpora.load(args.corpora, name).texts, count)
        for name, count in _SAMPLES.items()
    }
    files = fetch_model(args.model)
    recipe = files.recipe.model_copy(update={"reads_end": False})  # they read only the start
    job = {"folder": str(files.tokenizer.parent), "threads": args.threads, "texts": texts}
    done = subprocess.run(
        [args.python, _THEIR_SCRIPT],
        input=json.dumps(job | recipe.model_dump()).encode(),
        stdout=subprocess.PIPE,
        check=True,
    )
    embedder, ratios = Embedder(files._replace(recipe=recipe), args.threads), []
    columns = ["Texts", "Halver, CPU ms", "Theirs", "Ratio", "By the clock", "Least cosine"]
    print_line(columns)
    print_line(["---"] * len(columns))
    for name, (their_wall, their_cpu, theirs) in json.loads(done.stdout).items():
        embedder.embed(texts[name][:32])  # warms up
        wall, cpu = time.perf_counter(), time.process_time()
        ours = embedder.embed(texts[name])
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        ratios.append(their_cpu / cpu)
        figures = (
            1000 * cpu / len(ours),
            1000 * their_cpu / len(ours),
            ratios[-1],
            their_wall / wall,
        )
        cosine = np.sum(ours * theirs, axis=1).min()
        print_line([name, *(f"{figure:.2f}" for figure in figures), f"{cosine:.4f}"])
    sys.exit(0 if min(ratios) >= _TIMES_AS_QUICK else 1)


if __name__ == "__main__":
    main()
