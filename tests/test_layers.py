import ast

from tests.helpers import ROOT

# From the top down: a module may import from its own layer and from those after it.
LAYERS = [
    {"cli", "widgets", "__main__"},
    {"plots", "__init__"},
    {"prediction", "explanation", "motifs", "evaluation", "advice", "measurements", "transcriptome"},
    {"training", "datasets"},
    {"models"},
    {"encoders"},
    {"sequences"},
    {"arrays", "errors", "files", "locations", "parallel", "tables", "tasks", "version"},
]
DEPTH = {name: depth for depth, names in enumerate(LAYERS) for name in names}


def imports():
    for path in (ROOT / "lncloc_core").rglob("*.py"):
        part = path.relative_to(ROOT / "lncloc_core").parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom):
                yield from ((part, f"{node.module}.{alias.name}".split(".")) for alias in node.names)
            elif isinstance(node, ast.Import):
                yield from ((part, alias.name.split(".")) for alias in node.names)


def test_imports_run_one_way():
    upward = [
        (part, name) for part, name in imports() if name[0] == "lncloc_core" and DEPTH.get(name[1], 1) < DEPTH[part]
    ]
    assert upward == []


def test_only_widgets_import_streamlit():
    assert {part for part, name in imports() if name[0] == "streamlit"} == {"widgets"}
