"""Where the app, the shipped weights and the benchmark results lie: in a clone, or inside the installed package."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
ROOT = _PACKAGE / "bundle" if (_PACKAGE / "bundle").is_dir() else _PACKAGE.parent

APP = ROOT / "app.py"
WEIGHTS = ROOT / "weights"
RESULTS = ROOT / "benchmarks" / "results"
EXAMPLES = _PACKAGE / "sequences" / "examples.fa"
