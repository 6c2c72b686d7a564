"""The `turnwise` command, also as `python -m turnwise`."""

import signal
import sys

from . import _native


def main() -> int:
    """Runs the command on this process's arguments, and returns its exit code."""
    # Python's own handler would act only once the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    name = "turnwise" if sys.argv[0].endswith("__main__.py") else sys.argv[0]
    return _native.run([name, *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
