"""Commands that explain."""

from collections.abc import Iterator
from typing import Annotated

import typer

from lncloc_core.cli import common as c
from lncloc_core.errors import InputError, require_known

app = typer.Typer()


@app.command()
def explain(
    source: c.In,
    task: c.TaskName = None,
    model: c.ModelName = None,
    label: c.Label = None,
    method: Annotated[str, typer.Option(help="occlusion, shap or mutagenesis.")] = "occlusion",
    window: Annotated[int, typer.Option(metavar="W", help="Bases masked at a time by occlusion.")] = 15,
    stride: Annotated[
        int | None, typer.Option(metavar="S", help="Step between windows; 5, or the window if shorter.")
    ] = None,
    segments: Annotated[int, typer.Option(help="Segments that SHAP shares the prediction over.")] = 64,
    samples: Annotated[int, typer.Option(help="Masked sequences that SHAP scores.")] = 2048,
    form: Annotated[
        str, typer.Option("--format", help="tsv, bedgraph, genome-bedgraph or, for one transcript, svg.")
    ] = "tsv",
    output: c.Output = None,
    genome: c.Genome = None,
    ids: c.Ids = None,
    seed: c.Seed = 0,
    jobs: c.Jobs = 0,
    scheduler: c.Scheduler = None,
) -> None:
    """Score each region of each transcript."""
    records = c.read_input(source, genome, output, ids)

    from lncloc_core.explanation.api import Method, explain_stream
    from lncloc_core.explanation.export import bedgraph
    from lncloc_core.models.storage import load_model
    from lncloc_core.parallel import Workers
    from lncloc_core.sequences.inputs import read_one
    from lncloc_core.tables import to_tsv

    form = require_known("format", form, ("tsv", "bedgraph", "genome-bedgraph", "svg"))
    chosen = Method(method, window, stride, segments, samples, seed)
    records = iter([read_one(records)]) if form == "svg" else records
    loaded = load_model(model, task)

    def pieces() -> Iterator[str]:
        shown = None
        for number, (track, index) in enumerate(
            explain_stream(loaded, records, chosen, label, Workers(jobs, scheduler), c.note)
        ):
            progress(f"{number + 1:,} transcripts explained", None)
            if index != shown:
                c.note(f"From {track.record.id} on, a positive score supports {loaded.task.labels[index]}.")
                shown = index
            if form == "svg":
                from lncloc_core.plots.print import track_svg

                yield track_svg(track, [index])
            else:
                yield (
                    to_tsv(track.table(index), header=not number)
                    if form == "tsv"
                    else bedgraph(track, index, form != "bedgraph")
                )

    with c.progress_display(streaming=not output) as progress:
        c.write_text(pieces(), output)


@app.command()
def features(
    source: c.In,
    task: c.TaskName = None,
    model: c.ModelName = None,
    label: c.Label = None,
    output: c.Output = None,
    genome: c.Genome = None,
    ids: c.Ids = None,
    seed: c.Seed = 0,
) -> None:
    """Shapley values by k-mer feature."""
    records = c.read_input(source, genome, output, ids)

    from lncloc_core import explain_features

    with c.progress_display() as progress:
        table = explain_features(records, task, model, label, seed, progress)
    c.write_tables([table], output)


@app.command()
def edit(
    source: c.In,
    start: Annotated[int, typer.Option(help="First base of the region; without --end, insert after this base.")],
    end: Annotated[int | None, typer.Option(help="Last base of the region.")] = None,
    bases: Annotated[str, typer.Option(help="What to put in; without it the region is deleted.")] = "",
    task: c.TaskName = None,
    model: c.ModelName = None,
    output: c.Output = None,
    genome: c.Genome = None,
    ids: c.Ids = None,
) -> None:
    """Delete, replace or insert a region, and predict again."""
    records = c.read_input(source, genome, output, ids)

    from lncloc_core import edit

    c.write_tables([edit(records, start, end, bases, task, model)], output)


@app.command()
def deletions(
    source: c.In,
    task: c.TaskName = None,
    model: c.ModelName = None,
    label: c.Label = None,
    output: c.Output = None,
    genome: c.Genome = None,
    ids: c.Ids = None,
    within: Annotated[
        tuple[int, int] | None, typer.Option(metavar="FROM TO", help="Delete only in this range.")
    ] = None,
) -> None:
    """The shortest deletions that move a transcript's call most."""
    records = c.read_input(source, genome, output, ids)

    from lncloc_core import shortest_deletions

    c.write_tables([shortest_deletions(records, task, model, label, within)], output)


@app.command()
def motifs(
    source: c.In,
    task: c.TaskName = None,
    model: c.ModelName = None,
    label: c.Label = None,
    method: Annotated[
        str, typer.Option(help="Seqlets from occlusion or shap, or enrichment in the called class.")
    ] = "occlusion",
    labelled: Annotated[
        bool, typer.Option("--labelled", help="IN is a table as for train: find what is enriched in its --label.")
    ] = False,
    known: Annotated[
        str, typer.Option(help="Motifs to compare with: a MEME file or ray2013; by default the built-in table.")
    ] = "",
    output: c.Output = None,
    genome: c.Genome = None,
) -> None:
    """Find sense-strand motifs, in MEME format."""
    c.check_output(output, source, known)
    records = None if labelled else c.read_input(source, genome, output)
    if labelled and not label:
        raise InputError("With --labelled, name the class to compare with the rest by --label.")

    from lncloc_core.datasets.sources import motif_library
    from lncloc_core.encoders.meme import format_meme
    from lncloc_core.motifs.api import NO_MOTIF, find_motifs, table_motifs
    from lncloc_core.motifs.describe import nearest

    library = motif_library(known)
    with c.progress_display() as progress:
        found = (
            find_motifs(records, task, model, label, method, progress) if records else table_motifs(source, label or "")
        )
    c.write_text([format_meme(found)], output)
    lines = (
        f"{motif.name}: {motif.consensus}, {motif.sites} sites; nearest known: {nearest(motif, library)}"
        for motif in found
    )
    c.note("\n".join(lines) or NO_MOTIF)
