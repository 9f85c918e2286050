"""Run as `python roles/sandbox/files/sandbox up|down|status --dir FOLDER`."""

import sys
from pathlib import Path

if __name__ == "__main__":
    # The program shares the collection's helpers, so its imports start at the collection's root.
    sys.path[0] = str(Path(__file__).resolve().parents[4])
    from roles.sandbox.files.sandbox.cli import main

    sys.exit(main(sys.argv[1:]))
