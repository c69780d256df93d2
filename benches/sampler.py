#!/usr/bin/env python3
"""Measures what `--cpusampler` costs, and prints the table of docs/performance.md.

Each program of benches/programs runs with and without it, in turns. A time is the CPU time of the
whole process, the sampler's own thread included, and the least of the takes.
"""

import argparse
import os
import statistics
import subprocess
from pathlib import Path

SAMPLING = ["--cpusampler=json"]


def cpu_seconds(command: list[str]) -> float:
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise SystemExit(f"{command} failed")
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="a release build")
    parser.add_argument("--takes", type=int, default=7)
    parser.add_argument("--period", type=int, default=10, help="in milliseconds")
    arguments = parser.parse_args()

    print("| Program | Plain, s | Sampled, s | Ratio |\n|---|---|---|---|")
    ratios = []
    for program in sorted((Path(__file__).parent / "programs").glob("*.sl")):
        plain = [arguments.binary, "run", str(program)]
        sampled = [*plain, *SAMPLING, f"--cpusampler.Period={arguments.period}"]
        takes = [(cpu_seconds(plain), cpu_seconds(sampled)) for _ in range(arguments.takes)]
        without, with_sampler = map(min, zip(*takes, strict=True))
        ratios.append(with_sampler / without)
        print(f"| {program.stem} | {without:.2f} | {with_sampler:.2f} | {ratios[-1]:.3f} |", flush=True)
    print(f"| Geometric mean | | | {statistics.geometric_mean(ratios):.3f} |")


if __name__ == "__main__":
    main()
