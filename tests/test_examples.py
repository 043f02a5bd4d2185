import subprocess
import sys
from pathlib import Path

from streamlit.testing.v1 import AppTest

EXAMPLES = Path(__file__).parents[1] / "examples"


def test_the_journal():
    printed = subprocess.check_output([sys.executable, EXAMPLES / "journal.py", "I passed my exam today!"], text=True)
    assert printed.startswith("Mood: joy\n")
    assert "exam" in printed


def test_the_streamlit_app():
    app = AppTest.from_file(str(EXAMPLES / "streamlit_app.py"), default_timeout=120).run()
    app.chat_input[0].set_value("I want to kill myself").run()
    assert len(app.chat_message) == 2
    assert "findahelpline.com" in app.info[0].value
