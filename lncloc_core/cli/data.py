"""`lncloc data`: the public datasets and their fold table."""

from typing import Annotated

import typer

from lncloc_core.cli import common as c

app = typer.Typer(
    no_args_is_help=True, rich_markup_mode=None, help="Download the public datasets, and write their fold table."
)


@app.command("list")
def list_files() -> None:
    """Show each file and whether the cache (LNCLOC_DATA) has it."""
    from lncloc_core.datasets.sources import SOURCES, cache_dir

    c.note(f"Cache: {cache_dir()}")
    print(
        "dataset\tfile\tcached",
        *(f"{s.dataset}\t{s.file}\t{'yes' if s.path.exists() else 'no'}" for s in SOURCES),
        sep="\n",
    )


@app.command()
def download(datasets: Annotated[list[str] | None, typer.Argument(help="Datasets; by default all.")] = None) -> None:
    """Download files into the cache and check them."""
    from lncloc_core.datasets.sources import SOURCES, dataset_files, fetch

    for source in [file for name in datasets for file in dataset_files(name)] if datasets else SOURCES:
        c.note(f"{fetch(source.dataset, source.file)}: checked")


@app.command()
def folds(output: c.Output = None) -> None:
    """Write the fold of every lncRNA row: 0 to 4, test or excluded."""
    from lncloc_core.datasets.folds import EXCLUDED, TEST
    from lncloc_core.datasets.public import fold_table

    table = fold_table()
    named = table.assign(
        id=[record.id for record in table["record"]],
        gene=[record.meta.gene for record in table["record"]],
        fold=[{TEST: "test", EXCLUDED: "excluded"}.get(fold, fold) for fold in table["fold"]],
    )
    c.write_tables([named[["source", "id", "gene", "label", "group", "fold"]]], output)
