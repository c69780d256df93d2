#!/usr/bin/env python3
"""Measures how compile time grows with a function's size, and prints the table of docs/performance.md.

For each shape it compiles a function, and then one of ten times the size. A figure is that of the whole
process, less that of the same run with no compiler. A time is CPU time, and the least of five.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

GROWTH = 10
TAKES = 5
# `opaque` is too large to inline.
CALLEES = f"""
function id(v) {{ return v; }}
function twice(v) {{ if (v < 2) {{ return v + 1; }} return v + v; }}
function opaque(v) {{ return v; {"v = v + 1; " * 400} }}
function point(v) {{ p = new(); p.x = v; p.y = v; return p; }}
"""


@dataclass
class Shape:
    """The body of a function of `x` and an object `o`, which adds to `s`."""

    size: int
    opening: Callable[[int], str]
    closing: Callable[[int], str] = lambda _: ""
    # Whether `x` takes as many values as the function has parts, rather than four.
    tries_each: bool = False

    def body(self, size: int) -> str:
        return "\n".join([*map(self.opening, range(size)), *map(self.closing, reversed(range(size)))])


def loop(counter: str, body: str) -> str:
    return f"{counter} = 0; while ({counter} < x) {{ {body} {counter} = {counter} + 1; }}"


SHAPES: dict[str, Shape] = {
    "loops": Shape(40, lambda _: loop("i", "s = s + i;")),
    "more loops": Shape(150, lambda _: loop("i", "s = s + i;")),
    "counted loops": Shape(40, lambda _: "i = 0; while (i < 3) { s = s + i; i = i + 1; } s = s + 1;"),
    "loops with their own variables": Shape(40, lambda k: loop(f"i{k}", f"t = i{k} * 2; s = s + t;")),
    "loops with calls": Shape(40, lambda _: loop("i", "s = s + twice(i) + opaque(i);")),
    "loops with objects": Shape(40, lambda _: "p = point(s); " + loop("i", "p = point(p.x + i);") + " s = p.y;"),
    "loops with breaks": Shape(40, lambda _: loop("i", "if (i == 2) { break; } s = s + i;")),
    "loops in loops": Shape(40, lambda _: loop("i", loop("j", "s = s + j;"))),
    "nested loops": Shape(10, lambda k: f"i{k} = 0; while (i{k} < 1) {{", lambda k: f"s = s + x; i{k} = i{k} + 1; }}"),
    "branches": Shape(200, lambda k: f"if (x < {k % 3 + 1}) {{ s = s + {k}; }} else {{ s = s - x; }}"),
    "branches with and": Shape(100, lambda k: f"if (x > 0 && x < 3 || s < 0) {{ s = s + {k}; }}"),
    "branches that fold late": Shape(100, lambda k: ("o.c = 0; " * (k == 0)) + "if (o.c < 9999) { o.c = o.c + 1; }"),
    "branches in a loop": Shape(
        200,
        lambda k: ("i = 0; while (i < 4) { i = i + 1; " * (k == 0)) + f"if (i < {k % 3 + 2}) {{ s = s + x; }}",
        lambda k: "}" * (k == 0),
    ),
    "returns": Shape(200, lambda k: f"if (x == {k + 1}) {{ return s + {k}; }}", tries_each=True),
    "nested branches": Shape(25, lambda k: f"if (x == {k + 1}) {{ s = x + {k}; }} else {{", lambda _: "}", True),
    "calls": Shape(200, lambda _: "s = s + opaque(x);"),
    "inlined calls": Shape(200, lambda _: "s = s + id(x);"),
    "calls with branches": Shape(200, lambda _: "s = s + twice(x);"),
    "arithmetic": Shape(200, lambda k: f"s = (s + x * {k}) / 3;"),
    "live values": Shape(200, lambda k: f"v{k} = opaque(x) + {k};", lambda k: f"s = s + v{k};"),
    "allocations": Shape(100, lambda _: "p = new(); p.x = s; p.y = x; s = p.x + p.y;"),
    "allocations that escape": Shape(100, lambda _: "p = new(); p.x = s; o.p = p; s = s + x;"),
    "a list": Shape(100, lambda _: "p = new(); p.next = o; o = p; s = s + x;"),
    "properties": Shape(200, lambda k: f"o.f{k % 8} = s; s = o.f{k % 8} + o.c + x;"),
    "elements": Shape(100, lambda k: f"o[{k % 8}] = s; s = o[x] + 1;"),
}


def program(shape: Shape, size: int) -> tuple[str, int]:
    """With the number of calls after which every branch has gone both ways."""
    values = size + 2 if shape.tries_each else 4
    fields = "".join(f"o.f{k} = 0; o[{k}] = 0; " for k in range(8))
    text = f"""{CALLEES}
function measured(x, o) {{ s = 0;\n{shape.body(size)}\nreturn s; }}
function main() {{ o = new(); o.c = 0; o.p = 0; {fields}
  x = {values}; while (x > 0) {{ x = x - 1; measured(x, o); }} measured(1, o); }}"""
    return text, values


def execute(command: list[str]) -> tuple[float, str]:
    """The CPU time in ms, and standard error."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    log, (_, status, usage) = process.stderr.read() if process.stderr else "", os.wait4(process.pid, 0)
    if status or "opt failed" in log:
        sys.exit(f"{command[-1]} failed:\n{log}")
    return (usage.ru_utime + usage.ru_stime) * 1e3, log


def milliseconds(command: list[str]) -> tuple[float, str]:
    return min(execute(command) for _ in range(TAKES))


def million_instructions(command: list[str]) -> tuple[float, str]:
    counter = ["valgrind", "--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={command[-1]}.counts"]
    _, log = execute([*counter, *command])
    return int(re.findall(r"refs:\s+([\d,]+)", log)[0].replace(",", "")) / 1e6, log


def cost(shape: Shape, size: int, settings: argparse.Namespace) -> float:
    """Of one compilation."""
    text, calls = program(shape, size)
    measure = million_instructions if settings.instructions else milliseconds
    options = ["BackgroundCompilation=false", "OSR=false", "CompileOnly=measured", "TraceCompilation"]
    command = [settings.seaglass, "run", *(f"--engine.{option}" for option in options)]
    command.append(f"--engine.CompilationThreshold={calls + 1}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "program.sl"
        path.write_text(text)
        command += ["--dump-path", folder] if settings.dump else []
        total, log = measure([*command, str(path)])
        baseline, _ = measure([*command, "--engine.Compilation=false", str(path)])
    return (total - baseline) / log.count("opt done")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seaglass")
    parser.add_argument("shapes", nargs="*", help=", ".join(SHAPES))
    parser.add_argument("--dump", action="store_true", help="dump every phase too")
    parser.add_argument("--instructions", action="store_true", help="count instructions, with valgrind")
    settings = parser.parse_intermixed_args()
    unit = "Million instructions" if settings.instructions else "ms"
    print(f"| Shape | Parts | {unit} | With ten times the parts | Ratio |\n|---|---|---|---|---|")
    for name in settings.shapes or SHAPES:
        shape = SHAPES[name]
        small, large = (cost(shape, size, settings) for size in (shape.size, shape.size * GROWTH))
        print(f"| {name} | {shape.size} | {small:.0f} | {large:,.0f} | {large / small:.1f} |", flush=True)


if __name__ == "__main__":
    main()
