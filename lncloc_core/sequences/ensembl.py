"""A gene's isoforms from Ensembl's REST service, which is contacted only when a caller asks."""

import os
import re
import time
from typing import Any
from urllib.parse import quote

import requests

from lncloc_core.errors import DownloadError, InputError, require_known
from lncloc_core.sequences.headers import chromosome_name, species_of
from lncloc_core.sequences.record import Metadata, Record, make_record

SERVER = "https://rest.ensembl.org"
SPECIES = {"human": "homo_sapiens", "mouse": "mus_musculus"}
TIMEOUT = (5.0, 30.0)
_JSON = {"Accept": "application/json", "Content-Type": "application/json"}
_TRIES = 3
_MAX_WAIT = 15.0
_IDS_A_POST = 50
_ID = re.compile(r"(ENS[A-Z]*[GT]\d{11})(\.\d+)?", re.IGNORECASE)


def _ask(path: str, query: dict[str, str], body: dict[str, list[str]] | None = None) -> Any:
    """The JSON answer, or None for something that Ensembl does not know.

    Retries by hand: its Retry-After is a float.
    """
    url = os.environ.get("LNCLOC_ENSEMBL", SERVER).rstrip("/") + path
    reason, wait = "", 0.0
    for attempt in range(_TRIES):
        time.sleep(wait)
        wait = 0.3 * 2**attempt
        try:
            answer = requests.request(
                "POST" if body else "GET",
                url,
                params=query,
                json=body,
                headers=_JSON,
                timeout=TIMEOUT,
            )
            if answer.status_code in (400, 404):
                return None
            if answer.ok:
                return answer.json()
            reason = f"it answered {answer.status_code}"
            wait = min(max(float(answer.headers.get("Retry-After", wait)), 0), _MAX_WAIT)
        except requests.Timeout:
            reason = "it timed out"
        except ValueError:
            reason = "its answer made no sense"
        except requests.RequestException:
            reason = "no connection"
    raise DownloadError(f"Ensembl could not be reached ({reason}). Check the network, or give the sequences as FASTA.")


def _records(found: dict[str, Any]) -> list[Record]:
    is_gene = "Transcript" in found
    transcripts = found["Transcript"] if is_gene else [found]
    ids = [transcript["id"] for transcript in transcripts]
    bases: dict[str, str] = {}
    for first in range(0, len(ids), _IDS_A_POST):
        # Without type=cdna the answer is genomic sequence, introns and all.
        answer = _ask("/sequence/id", {"type": "cdna"}, {"ids": ids[first : first + _IDS_A_POST]})
        bases |= {entry["id"]: entry["seq"] for entry in answer or []}
    records = []
    for transcript in transcripts:
        name, contig = transcript["id"], str(transcript["seq_region_name"])
        meta = Metadata(
            gene=found.get("display_name", "") if is_gene else found.get("display_name", "").rpartition("-")[0],
            gene_id=found["id"] if is_gene else found.get("Parent", ""),
            transcript_id=name,
            biotype=transcript.get("biotype", ""),
            chromosome=chromosome_name(contig),
            contig=contig,
            species=species_of(name),
            strand="+" if transcript["strand"] > 0 else "-",
            exons=tuple(sorted((exon["start"] - 1, exon["end"]) for exon in transcript.get("Exon", []))),
        )
        missing = Record(name, "", 0, meta, problem="Ensembl returned no sequence for it")
        records.append(make_record(name, bases[name], meta) if name in bases else missing)
    return records


def fetch_isoforms(gene: str, species: str = "human") -> list[Record]:
    """The spliced transcripts of a gene symbol or an Ensembl gene id, or the one transcript of a transcript id."""
    gene, species = gene.strip(), require_known("species", species, SPECIES)
    if not re.fullmatch(r"[A-Za-z0-9][\w.\-()@]{0,59}", gene):
        raise InputError("Give one gene symbol, such as MALAT1, or one Ensembl id, such as ENSG00000251562.")
    stable = _ID.fullmatch(gene)
    path = f"/lookup/id/{stable[1].upper()}" if stable else f"/lookup/symbol/{SPECIES[species]}/{quote(gene, safe='')}"
    found = _ask(path, {"expand": "1"})
    if found is None:
        raise InputError(f"Ensembl knows no {'id' if stable else f'{species} gene'} {gene}.")
    try:
        return _records(found)
    except (KeyError, TypeError, AttributeError) as error:
        raise DownloadError(f"Ensembl's answer for {gene} was not as expected ({error!r}).") from error
