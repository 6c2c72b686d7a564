"""Settings for every Python test, the examples in docstrings and in `docs/python.md` included."""

import os
from pathlib import Path

os.environ.setdefault("TURNWISE_TABLES", str(Path(__file__).parent / "target/tmp/tables"))
