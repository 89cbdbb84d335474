"""The `warpblas` command."""

import signal
import sys
import sysconfig
from pathlib import Path

from ._native import command


def main(program: Path | None = None) -> None:
    # Python's own handler would hold Ctrl-C back until the command had finished.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    command(program or Path(sys.argv[0]), ["warpblas", *sys.argv[1:]])


if __name__ == "__main__":
    main(Path(sysconfig.get_path("scripts"), "warpblas"))
