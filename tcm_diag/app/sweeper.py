"""A process that deletes the folder named on its command line once its standard input closes.

The system closes that pipe when the app ends, even if it is killed or its console window is closed.
"""

import shutil
import signal
import sys
import time
from pathlib import Path

_TRIES, _PAUSE = 100, 0.1  # Windows keeps a file while the dying worker or a virus scanner has it open


def sweep(folder: Path) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a shutdown sends it to the app and to us at once
    sys.stdin.buffer.read()
    for _ in range(_TRIES):
        shutil.rmtree(folder, ignore_errors=True)
        time.sleep(_PAUSE)
        if not folder.exists():
            return


if __name__ == "__main__":
    sweep(Path(sys.argv[1]))
