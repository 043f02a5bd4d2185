"""Where the shipped assets are. docs/model-card.md says how each was made."""

from pathlib import Path

_HERE = Path(__file__).parent
READER = _HERE / "reader"
GENERATOR = _HERE / "generator"
HELPLINES = _HERE / "helplines.json"
QUOTE_LABELS = _HERE / "quotes.jsonl"
QUOTE_JUDGE = _HERE / "quote-judge.safetensors"
