"""Slipway against its peers, on fresh API servers: `make bench`."""

import argparse
import os
import tempfile
from pathlib import Path

from benchmarks.scenarios import SCENARIOS
from benchmarks.workload import Workload

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--charts", type=Path, help="a folder of the official charts, unpacked")
parser.add_argument("--rounds", type=int, default=3, help="new servers for each tool")
parser.add_argument("--only", choices=SCENARIOS, action="append", help="run just this scenario")
options = parser.parse_args()

print(f"{'Official' if options.charts else 'Sample'} charts, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}.")
with tempfile.TemporaryDirectory() as folder:
    workload = Workload.prepare(Path(folder), options.charts)
    for name in options.only or SCENARIOS:
        SCENARIOS[name](workload, options.rounds)
