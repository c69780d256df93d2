#!/usr/bin/env python3
"""Makes the wheel and the archive for this platform.

usage: .release/build.py [FOLDER]      FOLDER is dist unless given

It needs Rust and `pip install maturin`, and on Linux `pip install ziglang` too, with which it links
against glibc 2.17 whatever this machine has.
"""

import json
import plistlib
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

TOP = Path(__file__).resolve().parent.parent
ASSETS = TOP / "viewer" / "assets"
COMPLETIONS = {"bash": "seaglass", "zsh": "_seaglass", "fish": "seaglass.fish", "elvish": "seaglass.elv", "powershell": "_seaglass.ps1"}
LICENCE_NAMES = ("licen", "copying", "copyright", "notice", "unlicense", "ofl", "ufl")
BGV_TYPE = "org.graalvm.bgv"


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, cwd=TOP, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def build_wheel(folder: Path) -> Path:
    for_old_glibc = ["--zig", "--compatibility", "manylinux2014"] if sys.platform == "linux" else []
    subprocess.run(["maturin", "build", "--release", "--out", folder, *for_old_glibc], cwd=TOP, check=True)
    return next(folder.glob("*.whl"))


def unpack_binary(wheel: Path, folder: Path) -> Path:
    with zipfile.ZipFile(wheel) as contents:
        name = next(name for name in contents.namelist() if "/scripts/" in name)
        binary = folder / Path(name).name
        binary.write_bytes(contents.read(name))
    binary.chmod(0o755)
    return binary


def third_party_licences(target: str) -> str:
    """The licence of each crate in the binary, with the texts that it comes with."""
    tree = output_of("cargo", "tree", "--locked", "--edges=normal,no-proc-macro", "--prefix=none", "--format={p}")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    metadata = json.loads(output_of("cargo", "metadata", "--locked", "--format-version=1", "--filter-platform", target))
    users_of: dict[str, list[str]] = {}
    lines = ["Seaglass contains these crates.\n"]
    for crate in metadata["packages"]:
        if crate["source"] and (crate["name"], f"v{crate['version']}") in linked:
            name = f"{crate['name']} {crate['version']}"
            lines.append(f"{name}: {crate['license']}" + (f", {crate['repository']}" if crate["repository"] else ""))
            for file in sorted(Path(crate["manifest_path"]).parent.rglob("*")):
                if file.is_file() and file.name.lower().startswith(LICENCE_NAMES):
                    users_of.setdefault(file.read_text("utf-8", "replace").strip(), []).append(name)
    texts = (f"\n{'=' * 80}\n{', '.join(dict.fromkeys(users))}\n\n{text}" for text, users in users_of.items())
    return "\n".join([*lines, *texts]) + "\n"


def make_application(binary: Path, version: str) -> None:
    """Moves the binary into a bundle that the Finder can start, and leaves a link in its place."""
    contents = binary.parent / "Seaglass.app" / "Contents"
    programs = contents / "MacOS"
    programs.mkdir(parents=True)
    binary.symlink_to(binary.rename(programs / binary.name).relative_to(binary.parent))
    (programs / "open-window").write_text('#!/bin/sh\nexec "$(dirname "$0")/seaglass" view\n')
    (programs / "open-window").chmod(0o755)
    ranks = {"Default": [BGV_TYPE], "Alternate": ["org.gnu.gnu-zip-archive", "public.folder", "public.xml", "public.zip-archive"]}
    (contents / "Info.plist").write_bytes(plistlib.dumps({
        "CFBundleExecutable": "open-window",
        "CFBundleIdentifier": "seaglass.viewer",
        "CFBundleName": "Seaglass",
        "CFBundlePackageType": "APPL",
        "CFBundleShortVersionString": version,
        "CFBundleVersion": version,
        "NSHighResolutionCapable": True,
        "CFBundleDocumentTypes": [
            {"CFBundleTypeName": "Compiler graphs", "CFBundleTypeRole": "Viewer", "LSHandlerRank": rank, "LSItemContentTypes": types}
            for rank, types in ranks.items()
        ],
        "UTImportedTypeDeclarations": [{
            "UTTypeIdentifier": BGV_TYPE,
            "UTTypeDescription": "Graal compiler graph dump",
            "UTTypeConformsTo": ["public.data"],
            "UTTypeTagSpecification": {"public.filename-extension": ["bgv"]},
        }],
    }))


def fill(folder: Path, wheel: Path, version: str, target: str) -> None:
    for part in ("completions", "licences"):
        (folder / part).mkdir(parents=True)
    binary = unpack_binary(wheel, folder)
    for shell, name in COMPLETIONS.items():
        (folder / "completions" / name).write_text(output_of(binary, "completions", shell), "utf-8", newline="\n")
    output_of(binary, "manual", "--out", folder / "man")
    shutil.copy(TOP / "README.md", folder)
    shutil.copytree(TOP / "docs", folder / "docs")
    for licence in (TOP / "LICENSE-APACHE", TOP / "LICENSE-MIT", ASSETS / "Inter-LICENSE.txt"):
        shutil.copy(licence, folder / "licences")
    (folder / "licences" / "THIRD-PARTY.txt").write_text(third_party_licences(target), "utf-8")
    if "darwin" in target:
        make_application(binary, version)
    elif "linux" in target:
        shutil.copytree(ASSETS, folder / "desktop", ignore=shutil.ignore_patterns("Inter-*"))


def main() -> None:
    if len(sys.argv) > 2 or any(argument.startswith("-") for argument in sys.argv[1:]):
        sys.exit(__doc__)
    out = Path(sys.argv[1]).resolve() if sys.argv[1:] else TOP / "dist"
    out.mkdir(parents=True, exist_ok=True)
    target = output_of("rustc", "--print", "host-tuple").strip()
    with tempfile.TemporaryDirectory() as scratch:
        wheel = build_wheel(Path(scratch))
        version = wheel.name.split("-")[1]
        name = f"seaglass-{version}-{target}"
        fill(Path(scratch) / name, wheel, version, target)
        print(shutil.copy(wheel, out))
        print(shutil.make_archive(str(out / name), "zip" if "windows" in target else "gztar", scratch, name))


if __name__ == "__main__":
    main()
