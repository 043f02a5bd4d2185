"""Reading a corpus: pairs in CSV, TSV or JSON Lines, conversations, or OpenAI-style messages."""

import hashlib
import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any, TextIO

from kindword.conversation import MOST_CHARACTERS
from kindword.errors import InputError
from kindword.labels import EMOTIONS, Emotion
from kindword.run_settings import Fields
from kindword.tables import as_text, find_column, is_blank, open_bytes, parse_json, read_csv

log = logging.getLogger(__name__)

# More than the generator's prompt can hold, so that a long conversation is not copied for each of its replies.
REMEMBERED_TURNS = 9


@dataclass(frozen=True, slots=True)
class Pair:
    message: str
    response: str
    emotion: Emotion | None = None  # the response's
    earlier: tuple[str, ...] = ()  # the turns before the message, alternating from the same person's

    @property
    def turns(self) -> tuple[str, ...]:
        return (*self.earlier, self.message)

    @property
    def fingerprint(self) -> int:
        """The same for the same two texts, in any case and spacing."""
        plain = "\n".join("".join(text.casefold().split()) for text in (self.message, self.response))
        return int.from_bytes(hashlib.blake2b(plain.encode(errors="replace"), digest_size=7).digest())


def read_corpus(paths: Sequence[Path], fields: Fields, split: str, least: int = 1) -> list[Pair]:
    """A folder stands for its files whose names start with `split`."""
    pairs = [pair for path in paths for file in _files(path, split) for pair in _read_file(file, fields)]
    if len(pairs) < least:
        names = ", ".join(map(str, paths))
        raise InputError(f"{names} has too few rows: {len(pairs)} usable pairs, where {least} or more are needed.")
    return pairs


def _files(path: Path, split: str) -> list[Path]:
    files = sorted(path.glob(f"{split}*")) if path.is_dir() else [path]
    if not files:
        raise InputError(f"The folder {path} has no file whose name starts with {split}: name a file in it.")
    return files


def _read_file(file: Path, fields: Fields) -> list[Pair]:
    pairs, blank, foreign_labels = [], 0, False
    with open_bytes(file) as stream, as_text(stream, file.name) as text:
        in_json = not {".jsonl", ".ndjson", ".json"}.isdisjoint(map(str.lower, file.suffixes))
        for line, row in enumerate(text, 1) if in_json else _table_rows(text, fields, file):
            try:
                if isinstance(row, str) and not row.strip():
                    continue
                found, foreign = _pairs_in(parse_json(row) if isinstance(row, str) else row, fields)
            except InputError as error:
                raise InputError(f"{file}, line {line}: {error}") from None
            usable = [pair for pair in found if pair.message and pair.response]
            pairs += usable
            blank += len(found) - len(usable)
            foreign_labels |= foreign
    if blank:
        log.warning("%s: left out %d pairs with an empty message or response.", file, blank)
    if foreign_labels:
        log.warning("%s labels its turns with other emotions than ours, so they will all be labelled afresh.", file)
        return [replace(pair, emotion=None) for pair in pairs]
    return pairs


def _table_rows(text: TextIO, fields: Fields, file: Path) -> Iterator[tuple[int, Any]]:
    table = read_csv(text, [fields.message, fields.response])
    if any(table.header):
        try:
            _columns(table.header, fields)
        except InputError as error:
            raise InputError(f"{file}, line {table.header_line}: {error}") from None
    for row in table.rows:
        if not all(map(is_blank, row[len(table.header) :])):
            raise InputError(
                f"{file}, line {row.line}: It has {len(row)} cells under {len(table.header)} columns: "
                f"put quotation marks around text that holds {table.delimiter!r}."
            )
        yield row.line, dict(zip(table.header, row, strict=False))


def _columns(names: Sequence[str], fields: Fields) -> list[str | None]:
    """The message's, the response's and the emotion's. Only an emotion that nobody named may be missing."""
    found = []
    for option in ("message", "response", "emotion"):
        wanted = getattr(fields, option)
        at = find_column(names, [wanted or option])
        if at is None and wanted:
            raise InputError(
                f'It has no column "{wanted}". Its columns are: {", ".join(name[:30] for name in names[:20])}. '
                f"Choose one with --{option}."
            )
        found.append(None if at is None else names[at])
    return found


def _pairs_in(row: Any, fields: Fields) -> tuple[list[Pair], bool]:
    """A row's pairs, and whether its turns are labelled in some other scheme."""
    if not isinstance(row, Mapping):
        raise InputError("Each line must be one JSON object.")
    if "turns" in row:
        # Where one person tells of a situation and a feeling, the other is a listener, and only they reply.
        listener = fields.listener or ("1" if "situation" in row and "emotion" in row else None)
        return _conversation(_turns(row["turns"], "speaker", "text", fields), listener, fields)
    if "messages" in row:
        turns = _turns(row["messages"], "role", "content", fields)
        return _conversation([turn for turn in turns if turn[0] in ("user", "assistant")], "assistant", fields)
    message, response, emotion = (row[name] if name else None for name in _columns(list(row), fields))
    return [Pair(_text(message), _text(response), _emotion(emotion))], False


def _turns(turns: Any, who: str, what: str, fields: Fields) -> list[tuple[str, str, Any]]:
    if not isinstance(turns, list) or not all(isinstance(turn, Mapping) and who in turn for turn in turns):
        raise InputError(f'Its turns must be a list of {{"{who}", "{what}"}} objects.')
    if turns and not any(what in turn for turn in turns):
        raise InputError(f'Its turns have no "{what}".')
    label = fields.emotion or "emotion"
    return [(str(turn[who]).lower(), text, turn.get(label)) for turn in turns if (text := _text(turn.get(what)))]


def _conversation(turns: list[tuple[str, str, Any]], listener: str | None, fields: Fields) -> tuple[list[Pair], bool]:
    foreign = not fields.emotion and any(not is_blank(label) and _plain(label) not in EMOTIONS for *_, label in turns)
    pairs = []
    said: list[str] = []
    for speaker, grouped in groupby(turns, key=lambda turn: turn[0]):
        _, texts, labels = zip(*grouped, strict=True)
        text = " ".join(texts)
        if said and (listener is None or speaker == listener.lower()):
            *earlier, message = said[-min(REMEMBERED_TURNS, len(said) - 1 + len(said) % 2) :]
            pairs.append(Pair(message, text, None if foreign else _emotion(labels[-1]), tuple(earlier)))
        said.append(text)
    return pairs, foreign


def _text(value: Any) -> str:
    if isinstance(value, list):  # OpenAI's content parts
        return " ".join(_text(part.get("text") if isinstance(part, Mapping) else part) for part in value).strip()
    if isinstance(value, Mapping):
        raise InputError("It has an object where text should be.")
    text = "" if value is None else str(value).strip()
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"It has a text of more than {MOST_CHARACTERS:,} characters.")
    return text


def _plain(label: Any) -> str:
    return str(label).strip().lower()


def _emotion(label: Any) -> Emotion | None:
    if is_blank(label):
        return None
    if _plain(label) not in EMOTIONS:
        raise InputError(f"Unknown emotion {str(label)[:30]!r}: use {', '.join(EMOTIONS)}, or leave it empty.")
    return Emotion(_plain(label))
