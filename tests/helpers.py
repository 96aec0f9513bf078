import io
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.server import ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pandas as pd
import requests

ROOT = Path(__file__).parent.parent
CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
LNCLOC = [sys.executable, "-m", "lncloc_core"]


def bases(length, seed=0):
    """Random bases that do not end like a poly(A) tail."""
    return "".join(np.random.default_rng(seed).choice(list("ACGT"), length - 4)) + "GCTC"


def fasta(**sequences):
    return "".join(f">{name}\n{sequence}\n" for name, sequence in sequences.items())


def lncloc(*arguments, **options):
    return subprocess.run(
        [*LNCLOC, *map(str, arguments)], capture_output=True, encoding="utf-8", **{"cwd": ROOT, **options}
    )


def tsv(text):
    return pd.read_csv(io.StringIO(text), sep="\t", dtype={"id": str}, keep_default_na=False)


def as_table(rows):
    return pd.DataFrame(
        {"id": [r.id for r in rows["record"]], "sequence": [r.sequence for r in rows["record"]], "label": rows["label"]}
    )


@contextmanager
def serving(handler):
    """A web server on loopback; yields its address."""
    quiet = type("Quiet", (handler,), {"log_message": lambda *_: None})
    with ThreadingHTTPServer(("127.0.0.1", 0), quiet) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running_app(command, cwd=ROOT, **environment):
    """A real app server; `command` is given the port. Yields its address."""
    port = free_port()
    env = os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"} | environment
    with subprocess.Popen([*map(str, command), str(port)], cwd=cwd, env=env, stdout=subprocess.DEVNULL) as server:
        try:
            for _ in range(300):
                assert server.poll() is None, "the app server stopped"
                try:
                    requests.get(f"http://127.0.0.1:{port}/_stcore/health", timeout=5)
                    break
                except requests.ConnectionError:
                    time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()
