"""Fails if modules of one parent use each other in a circle, in any crate and at any depth.

A module includes its children, and a name counts for the module that defines it, whatever re-exports it.
A parent and its children may use each other. Only paths are read, so a method counts for the module of its type,
and an inline module is part of its file.
Usage: python3 .ci/circles.py [FOLDER]
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from os.path import commonprefix
from pathlib import Path

Names = tuple[str, ...]

NOT_CODE = re.compile(
    r"""//[^\n]*|/\*.*?\*/|\b[bc]?r(#*)".*?"\1|"(?:\\.|[^"\\])*"|'(?:\\u\{\w+\}|\\x\w\w|\\.|[^'\\])'""", re.DOTALL
)
TEST_ONLY = re.compile(
    r"^#\[cfg\(test\)\]\n(?:#[^\n]*\n)*(?:pub\S* )?(?:use [^;]*;|mod \w+(?:;| \{.*?^\}))", re.DOTALL | re.MULTILINE
)
ITEM = re.compile(r"^(?:pub\S* )?(?:const |unsafe )?(?:struct|enum|trait|type|fn|const|static) (\w+)", re.MULTILINE)
USE = re.compile(r"\buse\s+([^;]+);")
INNERMOST_GROUP = re.compile(r"((?:\w+::)*)\{([^{}]*)\}")


def imports_of(code: str) -> Iterator[tuple[str, Names]]:
    """Each name that `use` brings in, with its path."""
    for tree in USE.findall(code):
        while "{" in tree:
            tree = INNERMOST_GROUP.sub(lambda group: ",".join(group[1] + item for item in items_of(group[2])), tree)
        for item in items_of(tree):
            path, _, alias = item.partition(" as ")
            names = tuple(path.removesuffix("::self").split("::"))
            yield alias or names[-1], names


def items_of(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


class Crate:
    def __init__(self, root: Path) -> None:
        self.code: dict[Names, str] = {}
        self.read((), root, root.parent)
        self.imports = {module: dict(imports_of(code)) for module, code in self.code.items()}
        self.expand_globs()

    def read(self, module: Names, file: Path, folder: Path) -> None:
        code = TEST_ONLY.sub("", NOT_CODE.sub("", file.read_text(encoding="utf-8")))
        self.code[module] = code
        for child in re.findall(r"\bmod (\w+);", code):
            files = [path for path in (folder / f"{child}.rs", folder / child / "mod.rs") if path.exists()]
            if not files:
                sys.exit(f"circles: the module {child} of {file} is not in {folder}")
            self.read((*module, child), files[0], folder / child)

    def expand_globs(self) -> None:
        """Children first, since a parent often passes on what they export."""
        for module in sorted(self.code, key=len, reverse=True):
            for name, path in imports_of(self.code[module]):
                if name != "*":
                    continue
                source, is_item = self.resolve(path[:-1], module)
                if not is_item:
                    names = {*ITEM.findall(self.code[source]), *self.imports[source]} - set(ITEM.findall(self.code[module]))
                    for item in names:
                        self.imports[module].setdefault(item, ("crate", *source, item))

    def resolve(self, path: Names, module: Names) -> tuple[Names, bool]:
        """The module that `path` leads to from `module`, and whether it ends at an item of that."""
        for name in path:
            if name in ("crate", "super"):
                module = module[:-1] if name == "super" else ()
            elif (*module, name) in self.code:
                module = (*module, name)
            elif (imported := self.imports[module].get(name)) and imported[0] != name:
                module, is_item = self.resolve(imported, module)
                if is_item:
                    return module, True
            elif name != "self":
                return module, True
        return module, False

    def uses(self) -> Iterator[tuple[Names, Names, Names]]:
        """Each module with a path that it names, and the module that defines that. Other crates' names count as its own."""
        for module, code in self.code.items():
            spelt_out = [tuple(path.split("::")) for path in re.findall(r"\w+(?:::\w+)+", USE.sub("", code))]
            for path in [*(path for _, path in imports_of(code)), *spelt_out]:
                yield module, path, self.resolve(path, module)[0]

    def circles(self) -> Iterator[list[str]]:
        """One circle for each parent that has any, as a line for each step."""
        reasons: dict[Names, dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
        for module, path, home in self.uses():
            depth = len(commonprefix([module, home]))
            if depth < min(len(module), len(home)):
                reasons[module[:depth]][module[depth]][home[depth]] = f"{'::'.join(module)} uses {'::'.join(path)}"
        for siblings in reasons.values():
            try:
                TopologicalSorter(siblings).prepare()
            except CycleError as circle:
                yield [siblings[user][used] for user, used in pairwise(reversed(circle.args[1]))]


def main() -> int:
    top = Path(sys.argv[1]) if len(sys.argv) > 1 else Path()
    roots = sorted(root for depth in range(3) for name in ("lib", "main") for root in top.glob("*/" * depth + f"src/{name}.rs"))
    if not roots:
        sys.exit(f"circles: no crate in {top}")
    circles = [(root, steps) for root in roots for steps in Crate(root).circles()]
    for root, steps in circles:
        print(f"{root.parent} has a circle of modules:", *steps, sep="\n    ")
    print(f"circles: {len(circles)} in {len(roots)} crates")
    return 1 if circles else 0


if __name__ == "__main__":
    sys.exit(main())
