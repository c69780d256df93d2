#!/usr/bin/env python3
"""Times the commands on an input and on ten times as much, and prints the tables of docs/performance.md.

The folders hold hard links to one unpacked dump. A figure is the CPU time and the peak memory of one run.
"""

import argparse
import gzip
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

# Each is given a folder of dumps.
COMMANDS: dict[str, Callable[[Path], list[str | Path]]] = {
    "`list`": lambda dumps: ["list", dumps],
    "`search` of every graph": lambda dumps: ["search", "is:call", dumps],
    "`search` of one phase each": lambda dumps: ["search", "is:call phase:optimized", dumps],
    "`compilations`": lambda dumps: ["compilations", dumps],
    "`findings`": lambda dumps: ["findings", dumps],
    "`export` of one graph each": lambda dumps: ["export", f"{dumps}:last", "--out", dumps.with_suffix(".bgv")],
    "`diff` with itself": lambda dumps: ["diff", dumps, dumps],
}


def measure(*command: str | Path) -> str:
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise SystemExit(f"{command} failed")
    return f"{usage.ru_utime + usage.ru_stime:.2f} s, {usage.ru_maxrss // 1024} MB"


def linked(dump: Path, count: int) -> Path:
    folder = dump.with_name(str(count))
    folder.mkdir()
    for number in range(count):
        (folder / f"{number}.bgv").hardlink_to(dump)
    return folder


def commands(binary: str, packed: Path, count: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        dump = Path(scratch, "dump.bgv")
        with gzip.open(packed) as source, dump.open("wb") as target:
            target.writelines(source)
        folders = [linked(dump, count), linked(dump, 10 * count)]
        sizes = (f"{files * dump.stat().st_size / 10**6:,.0f} MB in {files:,} files" for files in (count, 10 * count))
        print(f"\n| Command | {' | '.join(sizes)} |\n|---|---|---|")
        for title, arguments in COMMANDS.items():
            print(f"| {title} | {' | '.join(measure(binary, *arguments(each)) for each in folders)} |", flush=True)


def many_functions(lines: int) -> str:
    numbers = range(lines // 5)
    functions = "".join(f"function f{n}(x) {{\n  y = x * 3;\n  return y + {n};\n}}\n" for n in numbers)
    return functions + "function main() {\n" + "".join(f"  f{n}({n});\n" for n in numbers) + "}\n"


def long_function(lines: int) -> str:
    return "function main() {\n  x = 0;\n" + "".join(f"  x = x + {n};\n" for n in range(lines)) + "}\n"


def programs(binary: str) -> None:
    print("\n| `run` of a generated program | 10,000 lines | 100,000 lines |\n|---|---|---|")
    for title, generate, options in [
        ("A function to every five lines, and all of them compiled", many_functions, ["--engine.CompileImmediately"]),
        ("One long function", long_function, []),
    ]:
        figures = []
        for lines in (10_000, 100_000):
            with tempfile.TemporaryDirectory() as scratch:
                program = Path(scratch, "program.sl")
                program.write_text(generate(lines))
                figures.append(measure(binary, "run", *options, program))
        print(f"| {title} | {' | '.join(figures)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="a release build")
    parser.add_argument("large", type=Path, help="a .bgv.gz of tens of megabytes when unpacked")
    parser.add_argument("small", type=Path, help="a .bgv.gz of about 100 kB when unpacked")
    arguments = parser.parse_args()

    commands(arguments.binary, arguments.large, 9)
    commands(arguments.binary, arguments.small, 500)
    programs(arguments.binary)


if __name__ == "__main__":
    main()
