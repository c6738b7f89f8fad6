"""Ranking quality of keyword, vector and fused search, side by side.

    python -m tests.benchmarks.search_quality tests/search/data [FOLDER ...] [--model NAME]

Each folder is searched, at any depth, for:
  corpus.jsonl (id, title, text) beside queries.jsonl (query, relevant: a list of ids)
  paraphrase.jsonl (memory, and query or null)

With both, the memories are also searched for among the first corpus, with no filter.
"""

import argparse
import json
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from copilot_git.search.download import fetch_encoder, fetch_model
from copilot_git.search.encoder import Encoder
from copilot_git.search.index import Document, Index
from copilot_git.search.model import DEFAULT_ENCODER
from tests.search.corpora import MemoryCorpus

KINDS = ("task", "memory")
UNRELATED = Path(__file__).parents[1] / "search" / "data" / "unrelated.txt"


def read_rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line]


def read_judged(path):
    rows = read_rows(path)
    corpus = MemoryCorpus(Document(row["id"], row["title"], row["text"]) for row in rows)
    queries = read_rows(path.with_name("queries.jsonl"))
    return corpus, [(row["query"], row["relevant"]) for row in queries]


def read_paraphrases(path):
    rows = {f"memory-{number}": row for number, row in enumerate(read_rows(path))}
    corpus = MemoryCorpus(Document(key, "", row["memory"]) for key, row in rows.items())
    return corpus, [(row["query"], [key]) for key, row in rows.items() if row["query"]]


def mixed(tasks, memories):
    """One corpus of two kinds."""
    labelled = zip(KINDS, (tasks, memories), strict=True)
    return MemoryCorpus(
        replace(document, labels=(kind,))
        for kind, corpus in labelled
        for document in corpus.documents.values()
    )


def measure(search, queries):
    """MRR@10, and the share of queries answered first and in the top five."""
    ranks = [
        next((rank for rank, hit in enumerate(search(query), 1) if hit.key in relevant), 99)
        for query, relevant in queries
    ]
    return (
        sum(1 / rank for rank in ranks if rank <= 10) / len(ranks),
        sum(rank == 1 for rank in ranks) / len(ranks),
        sum(rank <= 5 for rank in ranks) / len(ranks),
    )


def by_cosine(model, corpus):
    """The baseline: model2vec's own vector of each whole document, with no cut-off."""
    from model2vec import StaticModel

    encoder = StaticModel.from_pretrained(model.path)
    documents = list(corpus.documents.values())
    texts = [f"{document.title}\n{document.text}" for document in documents]
    vectors = encoder.encode(texts, max_length=None, normalize=True)
    return lambda query: [documents[n] for n in (-vectors @ encoder.encode(query)).argsort()[:10]]


def by_encoder(encoder, corpus):
    """What `search.records` gives an index: cosines for the memories alone."""
    memories = [each for each in corpus.documents.values() if each.key.startswith("memory-")]
    vectors = {each.key: encoder.encode(each.text) for each in memories}

    def closeness(query):
        vector = encoder.encode(query) if vectors and encoder.understands(query) else None
        return {} if vector is None else {key: each @ vector for key, each in vectors.items()}

    return lambda query: partial(closeness, query)


def report(path, corpus, queries, model, encoder):
    print(f"\n{path}: {len(corpus.documents)} documents, {len(queries)} queries")
    print("system    MRR@10  top 1  top 5  unrelated queries with no hit")
    unrelated = UNRELATED.read_text(encoding="utf-8").splitlines()
    with tempfile.TemporaryDirectory() as folder:
        keywords, fused = Index(Path(folder)), Index(Path(folder), model)
        read = by_encoder(encoder, corpus)
        systems = {
            "keyword": lambda query: keywords.search(corpus, query),
            "vector": by_cosine(model, corpus),
            "fused": lambda query: fused.search(corpus, query, kinds=KINDS),
            "encoder": lambda query: fused.search(
                corpus, query, kinds=KINDS, closeness=read(query)
            ),
        }
        for name, search in systems.items():
            mrr, first, top = measure(search, queries)
            empty = sum(not search(query) for query in unrelated)
            print(f"{name:9} {mrr:6.3f} {first:6.0%} {top:6.0%}  {empty} of {len(unrelated)}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--model", help="a hub id or a folder")
    arguments = parser.parse_args()
    readers = {"corpus.jsonl": read_judged, "paraphrase.jsonl": read_paraphrases}
    paths = [path for top in arguments.folders for name in readers for path in top.rglob(name)]
    if not paths:
        parser.error("these folders hold no corpus.jsonl or paraphrase.jsonl")
    model = fetch_model(arguments.model)
    encoder = Encoder(fetch_encoder(DEFAULT_ENCODER))
    print(f"Model: {model.source}")
    sets = {path: readers[path.name](path) for path in paths}
    tasks = next((sets[path][0] for path in paths if path.name == "corpus.jsonl"), None)
    judged = next((sets[path][1] for path in paths if path.name == "corpus.jsonl"), None)
    for path, (corpus, queries) in sets.items():
        report(path, corpus, queries, model, encoder)
        if tasks and path.name == "paraphrase.jsonl":
            report(f"{path} among the tasks", mixed(tasks, corpus), queries, model, encoder)
            report(f"the tasks among {path}", mixed(tasks, corpus), judged, model, encoder)


if __name__ == "__main__":
    main()
