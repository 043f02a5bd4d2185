"""The reader's mood, on GoEmotions and on EmpatheticDialogues situations: python -m benchmarks.emotion"""

import numpy as np
import typer

from kindword.reading.reader import Reader
from recipes import public


def main(valid: bool = typer.Option(False, help="Use the validation splits.")) -> None:
    reader = Reader()
    sets = {
        "GoEmotions": public.goemotions("dev" if valid else "test"),
        "EmpatheticDialogues situations": public.situations("valid" if valid else "test"),
    }
    for name, labelled in sets.items():
        truth = np.array([label for _, label in labelled])
        right = truth == np.array([scores.mood for scores in reader.score([text for text, _ in labelled])])
        recalls = {str(label): round(float(right[truth == label].mean()), 3) for label in np.unique(truth)}
        balanced = np.mean(list(recalls.values()))
        print(f"{name}: n={len(truth)}, balanced accuracy {balanced:.3f}, accuracy {right.mean():.3f}, {recalls}")


if __name__ == "__main__":
    typer.run(main)
