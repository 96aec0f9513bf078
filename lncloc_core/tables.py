"""Tables as files: TSV for programs, and a workbook for spreadsheets."""

import csv
import io

import pandas as pd


def to_tsv(table: pd.DataFrame, header: bool = True) -> str:
    """Plain TSV with no quoting, so that ids come back exactly. No cell holds a tab or a line break."""
    return str(table.to_csv(sep="\t", index=False, header=header, quoting=csv.QUOTE_NONE, lineterminator="\n"))


def to_xlsx(table: pd.DataFrame) -> bytes:
    """A workbook in which text stays text: `=SUM(A1)` is not run, and `007` keeps its zeros."""
    from xlsxwriter import Workbook

    buffer = io.BytesIO()
    with Workbook(buffer, {"strings_to_formulas": False, "strings_to_urls": False, "constant_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))  # `write` would still run {=...}
        cells = table.astype(object).where(table.notna(), None)
        for number, row in enumerate([list(table.columns), *cells.to_numpy().tolist()]):
            sheet.write_row(number, 0, row)
    return buffer.getvalue()
