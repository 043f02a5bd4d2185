"""How each shipped asset is made, and the text that we wrote to train on."""

import logging
import os
from pathlib import Path

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

BUILD = Path("build")


def start_logging() -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    BUILD.mkdir(exist_ok=True)
