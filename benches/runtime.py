#!/usr/bin/env python3
"""Times the runtime against Node.js, and prints the tables of docs/performance.md.

usage: benches/runtime.py SEAGLASS [PROGRAM...]

Each program in benches/programs runs 20 rounds and has a JavaScript twin. With no PROGRAM, all of
them run, and then the measurements of start-up, warm-up, dumping and memory over time.
"""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

PROGRAMS = Path(__file__).resolve().parent / "programs"
GROUPS = {
    "Small SL program": [f"{name}.sl" for name in "sieve fib intloop escape trees split strings bigint".split()],
    "Larger SL program": [f"{name}.sl" for name in "align avl bank cache lexer life queens spigot".split()],
    "Enso program": ["atoms.enso", "closures.enso", "floats.enso", "vectors.enso"],
}
TAKES = 3


@dataclass
class Run:
    checksum: list[str]
    rounds_ms: list[float]
    seconds: float
    peak_mb: float


def run(*command: str | Path) -> Run:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    output, (_, status, usage) = process.stdout.read() if process.stdout else "", os.wait4(process.pid, 0)
    if status or "MISMATCH" in output:
        sys.exit(f"{command[-1]} failed")
    rounds = [int(ns) / 1e6 for ns in re.findall(r"round \d+ (\d+) ns", output)]
    return Run(re.findall("checksum .*", output), rounds, time.perf_counter() - start, usage.ru_maxrss / 1024)


def run_twins(seaglass: str, program: Path) -> tuple[Run, Run]:
    ours, node = run(seaglass, "run", program), run("node", program.with_suffix(".js"))
    if ours.checksum != node.checksum:
        sys.exit(f"{program.name}: {ours.checksum} is not {node.checksum}")
    return ours, node


def best_of(runs: tuple[Run, ...]) -> tuple[float, float, float]:
    """The fastest round, the shortest whole run, and the least peak memory."""
    rounds = (ms for each in runs for ms in each.rounds_ms)
    return min(rounds), min(each.seconds for each in runs), min(each.peak_mb for each in runs)


def compare(seaglass: str, title: str, programs: list[Path]) -> None:
    print(f"\n| {title} | Best round, ms | Over Node.js | Whole run, over Node.js | Peak MB | Node.js's MB |")
    print("|---" * 6 + "|")
    ratios = []
    for program in programs:
        ours, node = zip(*(run_twins(seaglass, program) for _ in range(TAKES)))
        (best, whole, peak), (nodes_best, nodes_whole, nodes_peak) = best_of(ours), best_of(node)
        ratios.append((nodes_best / best, nodes_whole / whole))
        print(f"| {program.stem} | {best:.1f} | {ratios[-1][0]:.2f} | {ratios[-1][1]:.2f} "
              f"| {peak:.0f} | {nodes_peak:.0f} |", flush=True)
    of_best, of_whole = map(statistics.geometric_mean, zip(*ratios))
    print(f"| Geometric mean | | {of_best:.2f} | {of_whole:.2f} | | |")


def with_rounds(name: str, rounds: int, folder: Path) -> Path:
    copy = folder / f"{name}.sl"
    copy.write_text((PROGRAMS / copy.name).read_text().replace("round <= 20", f"round <= {rounds}"))
    return copy


def overheads(seaglass: str, folder: Path) -> None:
    hello, sieve = folder / "hello.sl", PROGRAMS / "sieve.sl"
    hello.write_text('function main() { println("Hello"); }')
    hello_ms = statistics.median(run(seaglass, "run", hello).seconds for _ in range(50)) * 1e3
    plain, dumping = zip(*((run(seaglass, "run", sieve), run(seaglass, "run", "--dump-path", folder, sieve)) for _ in range(3)))
    interpreted = run(seaglass, "run", "--engine.Compilation=false", with_rounds("sieve", 1, folder))
    warm_up = statistics.median(each.rounds_ms[0] / min(each.rounds_ms) for each in plain)
    dump_cost = min(each.seconds for each in dumping) / min(each.seconds for each in plain) - 1
    print("\n| Measure | Result |\n|---|---|")
    print(f"| Hello world, the median of 50 whole runs | {hello_ms:.1f} ms |")
    print(f"| The sieve's first round over its best | {warm_up:.2f} |")
    print(f"| An interpreted round of the sieve over a compiled one | {interpreted.rounds_ms[0] / min(plain[0].rounds_ms):.0f} |")
    print(f"| What dumping adds to the sieve's whole run | {dump_cost:.1%} |")
    for name in ("trees", "strings", "bigint"):
        short, long = (run(seaglass, "run", with_rounds(name, rounds, folder)).peak_mb for rounds in (20, 200))
        print(f"| Peak MB of {name}, after 20 and 200 rounds | {short:.0f}, {long:.0f} |", flush=True)


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    seaglass, *names = sys.argv[1:]
    for title, files in GROUPS.items():
        if programs := [PROGRAMS / file for file in files if not names or Path(file).stem in names]:
            compare(seaglass, title, programs)
    if not names:
        with tempfile.TemporaryDirectory() as folder:
            overheads(seaglass, Path(folder))


main()
