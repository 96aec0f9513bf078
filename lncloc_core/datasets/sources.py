"""Downloads pinned, checksummed public files into the cache."""

import csv
import os
from dataclasses import dataclass
from pathlib import Path

import pooch
import requests

from lncloc_core.encoders.known_motifs import KNOWN_MOTIFS
from lncloc_core.encoders.meme import read_meme
from lncloc_core.encoders.pwm import Motif
from lncloc_core.errors import DownloadError, require_known


@dataclass(frozen=True)
class RemoteFile:
    """A public file at a fixed revision."""

    dataset: str
    file: str
    sha256: str
    url: str

    @property
    def path(self) -> Path:
        """Where the cache keeps it."""
        return cache_dir() / self.dataset / self.file


with Path(__file__).with_name("sources.tsv").open(encoding="utf-8") as _table:
    SOURCES = [RemoteFile(**row) for row in csv.DictReader(_table, delimiter="\t")]


def cache_dir() -> Path:
    """`LNCLOC_DATA`, or the user's cache folder."""
    return Path(os.environ.get("LNCLOC_DATA") or pooch.os_cache("lncloc")).expanduser()


def dataset_files(dataset: str) -> list[RemoteFile]:
    """The files of one dataset."""
    dataset = require_known("dataset", dataset, dict.fromkeys(source.dataset for source in SOURCES))
    return [source for source in SOURCES if source.dataset == dataset]


def find_file(dataset: str, ending: str) -> RemoteFile:
    """The file of a dataset whose name ends so."""
    return next(source for source in dataset_files(dataset) if source.file.endswith(ending))


def fetch(dataset: str, ending: str) -> Path:
    """Path of a checked copy of a file, downloaded first if the cache lacks it."""
    source = find_file(dataset, ending)
    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(
            source.url,
            f"sha256:{source.sha256}",
            source.file,
            source.path.parent,
            downloader=pooch.HTTPDownloader(timeout=30),
        )
    except requests.RequestException as error:
        raise DownloadError(
            f"Could not download {source.url} ({type(error).__name__}). Check the network, or save it as {source.path}."
        ) from error
    except ValueError as error:
        raise DownloadError(f"{source.url} does not match its checksum, so it was not kept.") from error
    return source.path


def motif_library(choice: str = "") -> list[Motif]:
    """The built-in consensus table, the downloadable Ray et al. matrices (`ray2013`), or a MEME file."""
    if not choice:
        return KNOWN_MOTIFS
    return read_meme(fetch("rbp_motifs", ".meme") if choice == "ray2013" else choice)
