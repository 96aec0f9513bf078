"""Commands that predict."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lncloc_core.cli import common as c

if TYPE_CHECKING:
    import pandas as pd

app = typer.Typer()


@app.command()
def predict(
    source: c.In,
    task: c.TaskName = None,
    model: c.ModelName = None,
    output: c.Output = None,
    genome: c.Genome = None,
    jobs: c.Jobs = 0,
    scheduler: c.Scheduler = None,
) -> None:
    """Predict each transcript: one TSV row a record."""
    records = c.read_input(source, genome, output)

    from lncloc_core.models.storage import load_model
    from lncloc_core.parallel import Workers
    from lncloc_core.prediction import predict_stream

    loaded, counts = load_model(model, task), Counter[str]()

    def tables() -> Iterator["pd.DataFrame"]:
        for table in predict_stream(loaded, records, Workers(jobs, scheduler)):
            counts.update(table["status"].tolist())
            progress(f"{counts.total():,} records", None)
            yield table

    with c.progress_display(streaming=not output) as progress:
        c.write_tables(tables(), output)
    c.note(
        f"{counts['ok']:,} scored"
        + (f", {counts['skipped']:,} skipped (see the note column)." if counts["skipped"] else ".")
    )


@app.command()
def gene(
    name: Annotated[str, typer.Argument(help="A gene symbol, or an Ensembl gene or transcript id.")],
    species: Annotated[str, typer.Option(help="human or mouse.")] = "human",
    task: c.TaskName = None,
    model: c.ModelName = None,
    output: c.Output = None,
    fasta: Annotated[Path | None, typer.Option(help="Also save the isoforms' sequences here.")] = None,
) -> None:
    """Fetch a gene's isoforms from Ensembl and predict them."""
    from lncloc_core import advice, fetch_isoforms, measurements, predict
    from lncloc_core.models.storage import load_model
    from lncloc_core.sequences.fasta import format_fasta

    loaded, records = load_model(model, task), fetch_isoforms(name, species)
    table = predict(records, model=loaded)
    if advice.advises_knockdown(loaded):
        table = advice.with_advice(table, measurements.measured_indices(records) if measurements.downloaded() else None)
        if not measurements.downloaded():
            c.note("To see lncATLAS's measurement beside the prediction, run: lncloc data download lncatlas")
    if fasta:
        c.write_text([format_fasta(records)], fasta)
    c.write_tables([table], output)


@app.command()
def report(
    source: c.In,
    task: c.TaskName = None,
    model: c.ModelName = None,
    output: c.Output = None,
    genome: c.Genome = None,
    ids: c.Ids = None,
    tracks: Annotated[int, typer.Option(min=0, help="How many transcripts, from the first, get a track.")] = 12,
) -> None:
    """Write one self-contained HTML report."""
    records = c.read_input(source, genome, output, ids)

    from itertools import islice

    from lncloc_core.models.storage import load_model
    from lncloc_core.plots.report import MAX_ROWS, render_report

    with c.progress_display() as progress:
        page = render_report(load_model(model, task), list(islice(records, MAX_ROWS + 1)), tracks, progress)
    c.write_text([page], output)


@app.command("app")
def serve(
    model: Annotated[Path | None, typer.Option(metavar="DIR", help="Offer this model folder in the app.")] = None,
    genome: c.Genome = None,
    port: Annotated[int, typer.Option(help="The port on this computer.")] = 8501,
) -> None:
    """Open the app in a browser."""
    import os

    from lncloc_core.locations import APP
    from lncloc_core.models.storage import load_model
    from lncloc_core.widgets.launch import launch

    if model:
        load_model(model)
        os.environ["LNCLOC_MODEL"] = str(model.resolve())
    if genome:
        os.environ["LNCLOC_GENOME"] = str(genome.resolve(strict=True))
    launch(APP, port)
