import json
import time
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qs, urlparse

import pytest

from lncloc_core import DownloadError, InputError, fetch_isoforms
from lncloc_core.sequences import ensembl
from tests.helpers import bases, free_port, lncloc, serving, tsv

GENE = "ENSG00000000001"
IDS = [f"ENST{n:011d}" for n in range(60)]
TRANSCRIPTS = [
    {
        "id": name,
        "Parent": GENE,
        "display_name": "ABC-AS1-201",
        "biotype": "lncRNA",
        "seq_region_name": "7",
        "strand": -1,
        "Exon": [{"start": 501, "end": 600}, {"start": 1, "end": 200}],
    }
    for name in IDS
]
KNOWN = {
    f"/lookup/id/{GENE}": {"id": GENE, "display_name": "ABC-AS1", "Transcript": TRANSCRIPTS},
    f"/lookup/id/{IDS[3]}": TRANSCRIPTS[3],
}
KNOWN["/lookup/symbol/homo_sapiens/ABC-AS1"] = KNOWN[f"/lookup/id/{GENE}"]


@pytest.fixture
def troubles(monkeypatch):
    """A local Ensembl. Statuses put in the yielded list are its next answers."""
    queue = []

    class Ensembl(BaseHTTPRequestHandler):
        def answer(self, status, body):
            status = queue.pop(0) if queue else status
            if status == "hang":
                return time.sleep(0.3)
            self.send_response(status)
            self.send_header("Retry-After", "0.05")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def do_GET(self):
            found = KNOWN.get(urlparse(self.path).path)
            self.answer(200 if found else 400, found or {"error": "not found"})

        def do_POST(self):
            ids = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["ids"]
            length = 300 if parse_qs(urlparse(self.path).query).get("type") == ["cdna"] else 600
            self.answer(
                400 if len(ids) > 50 else 200,
                [{"id": name, "seq": bases(length, IDS.index(name))} for name in reversed(ids) if name != IDS[55]],
            )

    with serving(Ensembl) as address:
        monkeypatch.setenv("LNCLOC_ENSEMBL", address)
        yield queue


@pytest.mark.parametrize("name", [" ABC-AS1 ", f"{GENE}.12"])
def test_every_isoform_gets_its_own_spliced_sequence_or_a_reason(troubles, name):
    records = fetch_isoforms(name)
    assert [r.sequence for r in records] == [bases(300, n) if n != 55 else "" for n in range(60)]
    assert "no sequence" in records[55].problem
    assert (records[0].meta.gene, records[0].meta.strand, records[0].meta.exons) == (
        "ABC-AS1",
        "-",
        ((0, 200), (500, 600)),
    )


def test_a_transcript_id_after_being_told_to_wait(troubles):
    troubles += [429, 503]
    assert [(r.id, r.meta.gene, r.meta.gene_id) for r in fetch_isoforms(f"{IDS[3]}.2")] == [(IDS[3], "ABC-AS1", GENE)]


@pytest.mark.parametrize(
    ("name", "species", "cause"),
    [("ABC-AS1", "mouse", "no mouse gene"), ("../info", "human", "one gene symbol"), ("A", "fly", "Known: human")],
)
def test_unknown_genes(troubles, name, species, cause):
    with pytest.raises(InputError, match=cause):
        fetch_isoforms(name, species)


@pytest.mark.parametrize(("trouble", "cause"), [(500, "answered 500"), ("hang", "timed out")])
def test_giving_up(troubles, monkeypatch, trouble, cause):
    monkeypatch.setattr(ensembl, "TIMEOUT", (1, 0.1) if trouble == "hang" else (5, 5))
    troubles += [trouble] * 3
    with pytest.raises(DownloadError, match=cause):
        fetch_isoforms(GENE)


def test_offline(monkeypatch):
    monkeypatch.setenv("LNCLOC_ENSEMBL", f"http://127.0.0.1:{free_port()}")
    with pytest.raises(DownloadError, match="no connection"):
        fetch_isoforms("ABC")


def test_the_gene_command(troubles, tmp_path):
    table = tsv(lncloc("gene", "ABC-AS1", "--fasta", tmp_path / "abc.fa").stdout)
    assert table["id"].tolist() == IDS
    assert set(table["knockdown"]) <= {"antisense oligo", "siRNA", "unsure", ""}
    assert (tmp_path / "abc.fa").read_text().count(f"gene:{GENE} gene_symbol:ABC-AS1\n") == 59
