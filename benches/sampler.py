#!/usr/bin/env python3
"""Measures what `--cpusampler` costs, and prints the table of docs/performance.md.

Each program of benches/programs runs with and without it, in turns. A time is the CPU time of the
whole process, the sampler's own thread included, and the least of the takes. Times vary by more than
the sampler costs, so `perf` also counts the share of one run that is the sampler's thread's, and the
share that the program's thread spends in the kernel, where the signal is delivered.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

SAMPLING = ["--cpusampler=json"]


def cpu_seconds(command: list[str]) -> float:
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise SystemExit(f"{command} failed")
    return usage.ru_utime + usage.ru_stime


def shares(command: list[str]) -> tuple[float, float]:
    """In percent: the sampler's thread, and the program's thread in the kernel."""
    with tempfile.TemporaryDirectory() as folder:
        data = f"{folder}/perf.data"
        cpu_seconds(["perf", "record", "--quiet", "--event=cpu-clock", "--freq=10000", "-o", data, *command])
        script = ["perf", "script", "-i", data, "--fields=comm,ip,dso"]
        samples = subprocess.run(script, capture_output=True, text=True, check=True).stdout.splitlines()
    in_sampler = sum(sample.split()[0] == "sampler" for sample in samples)
    in_kernel = sum(sample.split()[0] == "guest" and "[kernel" in sample for sample in samples)
    return 100 * in_sampler / len(samples), 100 * in_kernel / len(samples)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="a release build")
    parser.add_argument("--takes", type=int, default=7)
    parser.add_argument("--period", type=int, default=10, help="in milliseconds")
    arguments = parser.parse_args()

    print("| Program | Plain, s | Sampled, s | Ratio | Sampler's thread | Kernel, plain | Kernel, sampled |")
    print("|---" * 7 + "|")
    ratios = []
    for program in sorted((Path(__file__).parent / "programs").glob("*.sl")):
        plain = [arguments.binary, "run", str(program)]
        sampled = [*plain, *SAMPLING, f"--cpusampler.Period={arguments.period}"]
        takes = [(cpu_seconds(plain), cpu_seconds(sampled)) for _ in range(arguments.takes)]
        without, with_sampler = map(min, zip(*takes, strict=True))
        ratios.append(with_sampler / without)
        (_, plain_kernel), (thread, kernel) = shares(plain), shares(sampled)
        times = f"{without:.2f} | {with_sampler:.2f} | {ratios[-1]:.3f}"
        print(f"| {program.stem} | {times} | {thread:.1f}% | {plain_kernel:.1f}% | {kernel:.1f}% |", flush=True)
    print(f"| Geometric mean | | | {statistics.geometric_mean(ratios):.3f} | | | |")


if __name__ == "__main__":
    main()
