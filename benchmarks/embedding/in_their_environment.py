"""Times sentence-transformers, with the Python that has it. A job comes on standard input."""

import json
import sys
import time

import torch
from sentence_transformers import SentenceTransformer

if __name__ == "__main__":
    job = json.load(sys.stdin)
    torch.set_num_threads(job["threads"])
    model = SentenceTransformer(job["folder"], device="cpu")
    model.max_seq_length = job["token_limit"]
    results = {}
    for kind, texts in job["texts"].items():
        model.encode(texts[:32], prompt=job["prefix"])  # warms up
        wall, cpu = time.perf_counter(), time.process_time()
        vectors = model.encode(texts, prompt=job["prefix"], normalize_embeddings=True)
        results[kind] = time.perf_counter() - wall, time.process_time() - cpu, vectors.tolist()
    print(json.dumps(results))
