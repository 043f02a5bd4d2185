"""Two opinions on a text's emotion: our classifier's, and an independent judge's."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from kindword.corpus import Pair
from kindword.errors import InputError
from kindword.labels import Emotion
from kindword.progress import progress
from kindword.reading.reader import Reader

TEXTS_AT_ONCE = 2048


def classify(texts: Sequence[str]) -> list[Emotion]:
    reader, distinct = Reader(), list(dict.fromkeys(texts))
    moods = {}
    for at in progress(range(0, len(distinct), TEXTS_AT_ONCE), "Labelling emotions"):
        some = distinct[at : at + TEXTS_AT_ONCE]
        moods.update({text: scores.mood for text, scores in zip(some, reader.score(some), strict=True)})
    return [moods[text] for text in texts]


def labelled(pairs: Sequence[Pair]) -> list[Pair]:
    """A pair with no emotion gets our classifier's."""
    labels = iter(classify([pair.response for pair in pairs if pair.emotion is None]))
    return [pair if pair.emotion else replace(pair, emotion=next(labels)) for pair in pairs]


def read_goemotions(folder: Path, split: str) -> list[tuple[str, str]]:
    """The comments whose labels all fall in one of our six classes."""
    file, number = folder / "emotions.txt", 1
    try:
        names = file.read_text(encoding="utf-8-sig").split()
        file = folder / "ekman_mapping.json"
        ekman = json.loads(file.read_bytes()) | {"neutral": ["neutral"]}
        class_of = {name: emotion for emotion, members in ekman.items() for name in members}
        file, comments = folder / f"{split}.tsv", []
        for number, line in enumerate(file.read_text(encoding="utf-8-sig").split("\n"), 1):  # noqa: B007
            if line.strip():
                text, ids, *_ = line.split("\t")
                classes = {class_of[names[int(index)]] for index in ids.split(",")}
                if len(classes) == 1 and classes != {"disgust"}:
                    comments.append((text, classes.pop()))
    except OSError as error:
        raise InputError(f"Cannot read {file} ({error.strerror}): the judge needs GoEmotions as published.") from error
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(f"{file}, line {number}, is not as GoEmotions publishes it.") from error
    return comments


class EmotionJudge:
    """TF-IDF and class-balanced logistic regression. It only measures: it never labels, filters or reranks."""

    def __init__(self, comments: Sequence[tuple[str, str]]) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.linear_model import LogisticRegression
        from sklearn.pipeline import make_pipeline

        model = make_pipeline(
            TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True),
            LogisticRegression(class_weight="balanced", max_iter=1000),
        )
        try:
            self._model = model.fit([text for text, _ in comments], [label for _, label in comments])
        except ValueError as error:
            raise InputError(f"The judge cannot learn from so little: {len(comments)} comments.") from error

    def agrees(self, replies: Sequence[str], emotions: Sequence[str | None]) -> list[bool]:
        return [bool(found == meant) for found, meant in zip(self._model.predict(replies), emotions, strict=True)]
