"""Opening the app."""

import sys
from collections.abc import Sequence
from pathlib import Path


def launch(options: Sequence[str]) -> int:
    """Serve the app until interrupted. `options` are Streamlit's, such as `--server.port=8600`."""
    from streamlit.web import cli

    app = Path(__file__).resolve().parent.parent / "app.py"
    sys.argv = ["streamlit", "run", str(app), *options]
    return int(cli.main() or 0)
