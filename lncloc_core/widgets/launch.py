"""Starts the app's server in this process."""

from pathlib import Path

from streamlit.web import cli


def launch(app: Path, port: int) -> None:
    """Serve until stopped. The settings beside the script win over those of the working directory."""
    cli.main(["run", str(app), "--server.port", str(port)], prog_name="streamlit")
