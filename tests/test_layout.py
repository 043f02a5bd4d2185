import ast
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "src/kindword"
# Who may import each of these. Any other part may be imported by all.
USERS = {
    "kindword.cli": {"__main__"},
    "kindword.server": {"cli"},
    "kindword.triage": {"cli", "server"},
    "kindword.responder": {"__init__", "cli", "server", "triage"},
    "kindword.voice": {"responder"},
    "kindword.training": {"cli"},
    "kindword.evaluation": {"cli", "training"},
    "torch": {"training"},
    "transformers": {"training"},
    "onnxruntime": {"inference"},
}


def imports(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_point_one_way():
    uses = {
        (file.relative_to(SOURCE).parts[0].removesuffix(".py"), name)
        for file in SOURCE.rglob("*.py")
        for name in imports(file)
    }
    assert ("voice", "kindword.generation.writer.Writer") in uses
    wrong = [
        (part, name)
        for part, name in uses
        for guarded, users in USERS.items()
        if f"{name}.".startswith(f"{guarded}.") and part not in {*users, guarded.removeprefix("kindword.")}
    ]
    assert wrong == []
