"""The article's tables and speed, on all of Quotes-500K: python -m benchmarks.ponder"""

import csv
import gzip
import json
import math
import shutil
from collections import Counter
from statistics import mean

import bm25s

from benchmarks import cases
from benchmarks.timing import process, seconds
from kindword.quotes.index import QuoteIndex
from kindword.quotes.methods import NGRAM_METHODS, Method
from kindword.quotes.preprocessing import Preprocess, words
from kindword.quotes.search import QuoteSearch
from recipes import BUILD, public

INDEX = BUILD / "quotes-500k"


def ponder_loop(query: str, texts: list[str]) -> float:
    """The article's search, in its cheapest form (unigram Jaccard): every quote is prepared and compared."""
    asked = set(words(query, Preprocess.LIGHT))
    return max(len(asked & (found := set(words(text, Preprocess.LIGHT)))) / len(asked | found) for text in texts)


def appendix(search: QuoteSearch) -> None:
    rows = [json.loads(line) for line in (public.DATA / "quotes/ponder-appendix.jsonl").read_bytes().splitlines()]
    agreed = Counter()
    print(f"| Input | {' | '.join(NGRAM_METHODS)} |\n|{' --- |' * 7}")
    for number, text in enumerate(dict.fromkeys(row["input"] for row in rows), 1):
        cells = []
        for method in NGRAM_METHODS:
            printed = next(row["score"] for row in rows if (row["input"], row["model"]) == (text, method))
            ours = math.floor(search.search(text, method, 1)[0].score * 100) / 100  # the article truncates
            agreed[ours == printed] += 1
            cells.append(f"{ours:.2f}" if ours == printed else f"{ours:.2f} ({printed:.2f})")
        print(f"| {number} | {' | '.join(cells)} |")
    print(f"{agreed[True]} of {len(rows)} scores are the article's")


def main() -> None:
    shutil.rmtree(INDEX, ignore_errors=True)
    print("Index: {:.0f} s, {:.0f} MB".format(*process("quotes", "index", str(public.QUOTES), "--out", str(INDEX))))
    queries = [text for kind, text in cases.messages() if kind != "long"][:100]
    opening = seconds(lambda: QuoteSearch(QuoteIndex(INDEX), True).search(queries[0], Method.UNIGRAM_JACCARD))
    print(f"Opening it, with a first query: {opening:.3f} s")
    search = QuoteSearch(QuoteIndex(INDEX), unscreened=True)
    appendix(search)

    with gzip.open(public.QUOTES, "rt", encoding="utf-8") as file:
        texts = [row["quote"] for row in csv.DictReader(file)]
    loop = mean(seconds(ponder_loop, query, texts) for query in queries[:2])
    peer = bm25s.BM25()
    peer.index(bm25s.tokenize(texts, show_progress=False), show_progress=False)
    quiet = {"show_progress": False}
    theirs = mean(seconds(lambda q: peer.retrieve(bm25s.tokenize(q, **quiet), k=5, **quiet), q) for q in queries)
    print(f"Ponder's loop: {loop:.2f} s a query. bm25s: {1000 * theirs:.2f} ms")
    print(f"semantic, first use: {seconds(search.search, queries[0], Method.SEMANTIC):.0f} s")
    for method in Method:
        search.search("warming up", method)
        dear = method in (Method.BERT, Method.SPACY, Method.WU_PALMER)
        took = mean(seconds(search.search, query, method) for query in queries[: 3 if dear else None])
        print(f"| {method} | {1000 * took:.2f} ms | {loop / took:.0f}x | {theirs / took:.2f}x |", flush=True)


if __name__ == "__main__":
    main()
