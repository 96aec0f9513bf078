"""Options, input, output and progress that commands share."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lncloc_core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from lncloc_core.arrays import Progress
    from lncloc_core.sequences.record import Record

In = Annotated[
    str,
    typer.Argument(
        metavar="IN", help="Transcripts in FASTA, or a GTF or GFF3 file with --genome; - for standard input."
    ),
]
TaskName = Annotated[
    str | None,
    typer.Option("--task", metavar="T", help="nucleus-cytoplasm (the default), five-compartments, mrna or cell-lines."),
]
ModelName = Annotated[
    str | None,
    typer.Option("--model", metavar="NAME|DIR", help="A shipped model (see lncloc models) or a model folder."),
]
Label = Annotated[str | None, typer.Option("--label", metavar="L", help="The label that a positive score supports.")]
Output = Annotated[
    Path | None, typer.Option("-o", "--output", metavar="OUT", help="Write here instead of standard output.")
]
Genome = Annotated[Path | None, typer.Option("--genome", help="The genome FASTA that a GTF or GFF3 input refers to.")]
Ids = Annotated[list[str] | None, typer.Option("--id", help="Use only the record with this id; may be repeated.")]
Jobs = Annotated[int, typer.Option("--jobs", metavar="N", min=0, help="Local cores to use; 0 for all.")]
Scheduler = Annotated[str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")]
Seed = Annotated[int, typer.Option("--seed", metavar="N", min=0, help="Random seed.")]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Change a model setting; may be repeated.")
]


def note(message: str) -> None:
    """Tell the user something, on standard error."""
    print(message, file=sys.stderr)


def check_output(output: Path | None, *inputs: str | Path | None) -> None:
    """Refuse, before any work, an output that is an input or a folder."""
    if output and output.exists():
        if output.is_dir():
            raise InputError(f"The output {output} is a folder. Name a file.")
        if output.is_file() and any(path and Path(path).exists() and output.samefile(path) for path in inputs):
            raise InputError(f"The output {output} is also the input. Choose another name.")


def _only(records: Iterable["Record"], ids: list[str]) -> Iterator["Record"]:
    missing = set(ids)
    for record in records:
        if record.id in ids:
            missing.discard(record.id)
            yield record
    if missing:
        raise InputError(f"The input has no record with the id {', '.join(sorted(missing))}.")


def read_input(
    source: str, genome: Path | None, output: Path | None, ids: list[str] | None = None
) -> Iterator["Record"]:
    """The records of IN, checked as far as the first usable one."""
    from lncloc_core.sequences.annotation import read_annotation
    from lncloc_core.sequences.fasta import read_fasta
    from lncloc_core.sequences.inputs import read_records

    check_output(output, source, genome)
    records = read_records(read_annotation(source, genome) if genome else read_fasta(source))
    return read_records(_only(records, ids)) if ids else records


def write_text(pieces: Iterable[str], output: Path | None) -> None:
    """Write a result as it comes. A file appears only when it is whole."""
    from lncloc_core.files import open_output

    with open_output(output) as stream:
        stream.writelines(pieces)


def write_tables(tables: Iterable["pd.DataFrame"], output: Path | None) -> None:
    """Write consecutive pieces of one table as TSV."""
    from lncloc_core.tables import to_tsv

    write_text((to_tsv(table, header=not number) for number, table in enumerate(tables)), output)


@contextmanager
def progress_display(streaming: bool = False) -> Iterator["Progress"]:
    """A bar on a terminal, unless results are `streaming` to it too; otherwise a plain line every ten seconds."""
    if sys.stderr.isatty() and not (streaming and sys.stdout.isatty()):
        from rich import progress as rich
        from rich.console import Console

        columns = rich.TextColumn("{task.description}", markup=False), rich.BarColumn(), rich.TimeElapsedColumn()
        with rich.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            line = bar.add_task("", total=None)
            yield lambda message, done: bar.update(
                line, description=message[:70], total=None if done is None else 1.001, completed=done or 0
            )
        return
    last = time.monotonic()

    def report(message: str, done: float | None) -> None:
        nonlocal last
        if time.monotonic() - last >= 10:
            last = time.monotonic()
            note(message if done is None else f"{message} ({done:.0%})")

    yield report
