#!/usr/bin/env python3
"""Times `seaglass report` on a run, on 5 GB of its dumps and on 1 GB of its trace, and prints the table of docs/performance.md.

The large run is folders of hard links to the run's unpacked dumps. The long trace is the run's own, over
and over, each time with other ids. A figure is the best of three, by the clock.
"""

import argparse
import gzip
import os
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

TAKES = 3
DUMP_BYTES = 5 * 10**9
TRACE_BYTES = 10**9


def measure(binary: str, title: str, run: Path) -> None:
    takes = []
    for _ in range(TAKES):
        start = time.perf_counter()
        child = subprocess.Popen([binary, "report", run], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        if status != 0:
            raise SystemExit(f"the report of {run} failed")
        takes.append((time.perf_counter() - start, usage.ru_maxrss // 1024))
    seconds, megabytes = min(takes)
    print(f"| {title} | {seconds:.2f} s | {megabytes} MB |", flush=True)


def enlarge(run: Path, large: Path) -> int:
    """Returns how many dumps it makes."""
    first = large / "0"
    first.mkdir(parents=True)
    for packed in run.rglob("*.bgv.gz"):
        (first / packed.stem).write_bytes(gzip.decompress(packed.read_bytes()))
    dumps = list(first.iterdir())
    copies = -(-DUMP_BYTES // sum(dump.stat().st_size for dump in dumps))
    for copy in range(1, copies):
        (large / str(copy)).mkdir()
        for dump in dumps:
            (large / str(copy) / dump.name).hardlink_to(dump)
    for log in filter(Path.is_file, run.iterdir()):
        shutil.copy(log, large)
    return copies * len(dumps)


def lengthen(trace: Path, long: Path) -> None:
    pieces = re.split(rb"(?<=\bid=)", trace.read_bytes())
    with long.open("wb") as out:
        while out.tell() < TRACE_BYTES:
            out.write(str(out.tell() // 10**7 + 1).encode().join(pieces))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="a release build")
    parser.add_argument("run", type=Path, help="a folder with gzipped dumps and a trace.log")
    arguments = parser.parse_args()

    print("| The report of | Time | Peak memory |\n|---|---|---|")
    measure(arguments.binary, "The run", arguments.run)
    with tempfile.TemporaryDirectory() as folder:
        large, long = Path(folder, "large"), Path(folder, "trace.log")
        measure(arguments.binary, f"5 GB in {enlarge(arguments.run, large):,} dumps", large)
        lengthen(arguments.run / "trace.log", long)
        measure(arguments.binary, "A trace of 1 GB", long)


if __name__ == "__main__":
    main()
