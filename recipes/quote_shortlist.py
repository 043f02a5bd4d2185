"""Rank the library's short quotes, and write the best unread ones to read: python -m recipes.quote_shortlist

The first round ranks by closeness to quotes/ideals.txt. Later rounds rank by a model of what was kept so far.
"""

import csv
import gzip
import json
import random
import re
from collections import Counter
from functools import cache

import numpy as np
import torch
import typer
from sklearn.linear_model import LogisticRegression
from transformers import AutoModel

from kindword.inference.hub import MINILM_L6
from kindword.inference.tokens import EncoderTokenizer
from kindword.quotes.library import library_texts
from kindword.quotes.screen import is_religious, objection
from kindword.results import Quote
from kindword.training.batching import batches_by_length, padded
from kindword.training.devices import best_device, fast_dtype
from recipes import BUILD, public, start_logging, written

FOLDER = written.HERE / "quotes"
READ = FOLDER / "read.json"
MOST_BY_ONE_AUTHOR = 30


def letters(text: str) -> str:
    return re.sub(r"\W+", "", text.lower())


@cache
def candidates() -> dict[int, Quote]:
    """The library cuts many names short, so they come from Quotes-500K."""
    with gzip.open(public.DATA / "quotes/quotes-500k.csv.gz", "rt", encoding="utf-8") as file:
        credits = {letters(text): author for text, author, _ in csv.reader(file)}
    found = {}
    for row, text in library_texts().items():
        author, _, work = credits.pop(letters(text), "").partition(", ")
        quote = Quote(" ".join(text.split()), author.strip(), work or None)
        if re.fullmatch(r"[A-Z].*[.!?]", quote.text) and not objection(quote):
            found[row] = quote
    return found


@torch.no_grad()
def embed(texts: list[str]) -> np.ndarray:
    """The product's embedder, but batched in PyTorch, which is several times faster over this many."""
    base = MINILM_L6.fetch()
    model = AutoModel.from_pretrained(base, dtype=fast_dtype(best_device()))
    tokenizer = EncoderTokenizer(base / "tokenizer.json")
    rows = [tokenizer.frame([tokenizer.encode(text)]) for text in texts]
    vectors = torch.empty(len(rows), model.config.hidden_size)
    for batch in batches_by_length(range(len(rows)), lambda at: len(rows[at]), 1024, random.Random(0)):
        ids = padded([rows[at] for at in batch], 0)
        vectors[batch] = (model(ids, attention_mask=ids > 0).last_hidden_state.float() * (ids > 0)[..., None]).sum(1)
    return torch.nn.functional.normalize(vectors).numpy()


def kept_lines() -> dict[int, list[str]]:
    return {int(row): rest for _, (row, *rest) in written.fields(sorted((FOLDER / "kept").glob("*.txt")))}


def main(each: int = typer.Option(75, help="Quotes for each situation."), readers: int = 3) -> None:
    start_logging()
    quotes = candidates()
    ids = np.array(list(quotes))
    if not (stored := BUILD / "quote-vectors.npy").exists():
        np.save(stored, embed([quote.text for quote in quotes.values()]))
    vectors = np.load(stored)
    read = set(json.loads(READ.read_text())) if READ.exists() else set()

    known = {row["author"] for row in json.loads((public.DATA / "quotes/quotable.json").read_bytes())}
    promise = np.array([0.04 * (one.author in known) - 0.05 * is_religious(one.text) for one in quotes.values()])
    if read:
        seen, kept = np.isin(ids, list(read)), np.isin(ids, list(kept_lines()))
        promise += 0.12 * LogisticRegression(C=3).fit(vectors[seen], kept[seen]).decision_function(vectors)
        by_author = Counter(quotes[row].author for row in ids[kept])
        of_author = Counter(quotes[row].author for row in ids[seen])
        rates = [(by_author[one.author] + 0.5) / (of_author[one.author] + 3) for one in quotes.values()]
        promise += 0.3 * np.array(rates)

    chosen, authors = [], Counter()
    for _, (_situation, *ideals) in written.fields([FOLDER / "ideals.txt"]):
        ranked = (int(row) for row in ids[np.argsort(-(vectors @ embed(ideals).T).max(axis=1) - promise)])
        goal = len(chosen) + each
        while len(chosen) < goal:
            row = next(ranked)
            if row not in read and authors[quotes[row].author] < MOST_BY_ONE_AUTHOR:
                authors[quotes[row].author] += 1
                read.add(row)
                chosen.append(row)
    for number, part in enumerate(np.array_split(chosen, readers), 1):
        lines = (f"{row} | {quotes[row].text} | {quotes[row].credit[:60]}\n" for row in part)
        (BUILD / f"to-read-{number}.txt").write_text("".join(lines), encoding="utf-8")
    READ.write_text(json.dumps(sorted(read), separators=(",", ":")) + "\n")
    print(f"{len(chosen)} of {len(quotes)} quotes are in {BUILD}/to-read-*.txt")


if __name__ == "__main__":
    typer.run(main)
