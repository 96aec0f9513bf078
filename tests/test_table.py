import io
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lncloc_core import InputError, load_model
from lncloc_core.datasets.table import Columns, read_table, training_dataset
from lncloc_core.evaluation.scoring import score_table
from lncloc_core.models.model import gene_keys
from tests.helpers import bases

ROWS = [(f"{n:03d}", bases(220, n), ("nucleus", "cytoplasm")[n % 2]) for n in range(24)]
HEADER = ("id", "sequence", "label")


def text(rows=ROWS, header=HEADER, mark=","):
    return "".join(mark.join(row) + "\n" for row in (header, *rows))


def read(data, **columns):
    return read_table(io.BytesIO(data.encode() if isinstance(data, str) else data), Columns(**columns))


SAME = {
    "tabs": text(mark="\t"),
    "semicolons with a hint": "sep=;\n" + text(mark=";"),
    "excel": "\ufeff" + text().replace("\n", ",,\r\n") + ",,,,\r\n",
    "title": "Fractionation, round 2\n\n" + text(),
    "spaces and case": text(
        [(a, f" {b.lower()} ", c.upper()) for a, b, c in ROWS], ("ID", " Sequence", "Label "), ", "
    ),
    "quoted, wrapped": text([(f'"{a}"', f'"{b[:60]}\n{b[60:]}"', c) for a, b, c in ROWS]),
    "joined files": text(ROWS[:9]) + text(ROWS[9:]),
    "the LncLSTA authors' layout": text(
        [(a, a, c.title(), b) for a, b, c in ROWS], ("Gene_ID", "Gene_symbol", "SubCellular_Localization", "Sequence")
    ),
}


@pytest.mark.parametrize("kind", SAME)
def test_reads_as_the_clean_table(kind):
    rows = read(SAME[kind])
    assert [(r.id, r.sequence, label) for r, label in zip(rows["record"], rows["label"], strict=True)] == ROWS


def test_columns_can_be_named():
    assert read(text(header=("tx", "rna", "where")), id="tx", sequence="RNA", label="where")["label"][1] == "cytoplasm"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "empty"),
        (text([]), "between 1 and"),
        (text(header=("id", "sequence", "where")), "no label column .it has: id, sequence, where"),
        (text([*ROWS, ("x", bases(200), "")]), "line 26 .x.: no label"),
        (text([*ROWS, ("x", "ACGT", "nucleus")]), "line 26 .x.: too short"),
        (text([*ROWS, ("x", bases(32_767), "nucleus")]), "spreadsheet cuts"),
        (text([*ROWS, ("x", bases(200), "nucleus;er")], mark=";"), "line 26: more cells"),
        (text([*ROWS, ("x", ROWS[0][1] + "AAAA", "cytoplasm")]), "two labels: 000 is nucleus and x is cytoplasm"),
        (text([*ROWS, ("x", bases(200, 99), "er")]), "'er' is too small: 1 rows"),
        (text(ROWS[::2]), "between 2 and"),
        (text().encode("utf-16"), "UTF-8"),
        (b"PK\x03\x04\0\0", "CSV"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_bad_tables_name_their_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        training_dataset(read(data))


def test_given_groups_repeated_ids_and_homologs_stay_in_one_fold():
    rows = [(*row, "") for row in ROWS] + [("a", bases(300, 50), "nucleus", "G"), ("b", bases(300, 51), "nucleus", "g")]
    rows += [("c", bases(80, 52) + ROWS[2][1], "nucleus", ""), ("004", bases(300, 53), "nucleus", "")]
    data = training_dataset(read(text(rows, (*HEADER, "group"))))
    groups, folds = data.column("group"), data.column("fold")
    for first, second in ((24, 25), (2, 26), (4, 27)):
        assert (groups[first], folds[first]) == (groups[second], folds[second])
    assert len(set(groups)) == 25
    training, validation = data.split(0)
    assert not np.isin(groups[validation], groups[training]).any()


def test_scoring_leaves_out_training_genes():
    rows = read(text([*ROWS, ("seen", bases(300, 77), "nucleus")]))
    model = replace(load_model(), seen=frozenset(gene_keys(rows["record"][24])))
    result, remark = score_table(rows, [model])
    assert np.sum(result["entrants"]["lncloc"]["confusion"], axis=1).tolist() == [12, 12]
    assert "left out 1 " in remark
    with pytest.raises(InputError, match="Unknown label 'golgi'"):
        score_table(read(text([("x", bases(200), "golgi")])), [load_model()])


@given(st.text('idsequncelab,;\t"\n ACGT', max_size=120))
def test_any_text_under_a_header_gives_rows_or_an_input_error(more):
    try:
        rows = read(text(ROWS[:2]) + more)
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert [r.id for r in rows["record"]][:2] == ["000", "001"]
