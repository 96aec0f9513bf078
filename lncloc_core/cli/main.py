"""Assembles the commands, and turns expected failures into one line and an exit status."""

import signal
import sys
from typing import Annotated

import typer

from lncloc_core.cli import benchmark, data, explaining, models, predicting
from lncloc_core.errors import LnclocError
from lncloc_core.version import __version__

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
for commands in (predicting, explaining, models):
    app.add_typer(commands.app)
app.add_typer(data.app, name="data")
app.add_typer(benchmark.app, name="benchmark")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"lncloc {__version__}")
        raise typer.Exit


@app.callback()
def lncloc(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Where in the cell an RNA lives, how sure that is, and which part of its sequence is responsible."""


def main() -> None:
    """Run the command line."""
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # unwinds, so scratch files are removed
    sys.stdout.reconfigure(encoding="utf-8", newline="\n")  # type: ignore[union-attr]
    try:
        app(prog_name="lncloc")
    except LnclocError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error.strerror or error}{f': {error.filename}' if error.filename else ''}.")
