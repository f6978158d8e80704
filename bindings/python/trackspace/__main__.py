"""The trackspace command."""

import signal
import sys

from ._native import run_command


def main() -> int:
    """Runs the command with this process's arguments, and gives its exit status."""
    # Python's own handler would wait until the command had finished.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command(["trackspace", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
