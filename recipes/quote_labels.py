"""Turn the read quotes into the shipped labels, and fit the judge for unread ones: python -m recipes.quote_labels"""

import json
from collections import Counter, defaultdict

import numpy as np
from safetensors.numpy import save_file
from sklearn.linear_model import LogisticRegression

from kindword.assets import QUOTE_JUDGE, QUOTE_LABELS
from kindword.labels import PLAIN_SITUATIONS, SITUATIONS
from kindword.quotes.library import library_texts, text_hash
from kindword.quotes.screen import is_religious
from recipes import written
from recipes.quote_shortlist import FOLDER, READ, embed, kept_lines

MOST_BY_ONE_AUTHOR = 20
NEAR_DUPLICATE = 0.92


def situations(names: str) -> list[str]:
    return [name for name in SITUATIONS if name in names.split() and name not in PLAIN_SITUATIONS]


def labelled(texts: dict[int, str], vectors: dict[int, np.ndarray]) -> list[dict]:
    """The best first, so that they win over their duplicates and over their author's lesser quotes."""
    struck = defaultdict(set)
    for _, (row, names) in written.fields(sorted(FOLDER.glob("struck*.txt"))):
        struck[int(row)].update(SITUATIONS if names == "all" else names.split())
    best = defaultdict(list)
    for _, (situation, ids) in written.fields(sorted(FOLDER.glob("best*.txt"))):
        for row in map(int, ids.split()):
            best[row].append(situation)
    rows, authors = [], Counter()
    for row, (author, grade, good, never, religious) in sorted(kept_lines().items(), key=lambda x: -int(x[1][1])):
        repeated = any(vectors[row] @ vectors[other["id"]] > NEAR_DUPLICATE for other in rows)
        suits = [name for name in situations(" ".join([good, *best[row]])) if name not in struck[row]]
        suits = [name for name in suits if name not in situations(never)]
        if repeated or authors[author] >= MOST_BY_ONE_AUTHOR or not suits:
            continue
        authors[author] += 1
        rows.append(
            {
                "id": row, "hash": text_hash(texts[row]), "author": author, "grade": int(grade),
                "good": suits, "best": [name for name in suits if name in best[row]], "never": situations(never),
                "religious": religious == "r" or is_religious(texts[row]),
            }
        )  # fmt: skip
    return sorted(rows, key=lambda row: row["id"])


def linear_model(vectors: np.ndarray, targets: list[list[bool]]) -> tuple[np.ndarray, np.ndarray]:
    """One logistic regression for each column. A column with too few examples always says no."""
    weights, biases = [], []
    for column in np.array(targets).T:
        fit = LogisticRegression(C=2, class_weight="balanced").fit(vectors, column) if column.sum() >= 5 else None
        weights.append(fit.coef_[0] if fit else np.zeros(vectors.shape[1]))
        biases.append(fit.intercept_[0] if fit else -1)
    return np.array(weights, np.float32), np.array(biases, np.float32)


def main() -> None:
    texts = library_texts(json.loads(READ.read_text()))
    vectors = dict(zip(texts, embed(list(texts.values())), strict=True))
    rows = labelled(texts, vectors)
    QUOTE_LABELS.write_text("".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows))

    kept = kept_lines()
    models = {"kept": linear_model(np.stack(list(vectors.values())), [[row in kept] for row in vectors])}
    for name in ("good", "never"):
        targets = [[situation in row[name] for situation in SITUATIONS] for row in rows]
        models[name] = linear_model(np.stack([vectors[row["id"]] for row in rows]), targets)
    parts = ("weight", "bias")
    save_file(
        {f"{name}.{part}": x for name, pair in models.items() for part, x in zip(parts, pair, strict=True)},
        QUOTE_JUDGE,
    )
    print(f"{len(rows)} quotes of {len(texts)} read:", Counter(name for row in rows for name in row["good"]))


if __name__ == "__main__":
    main()
