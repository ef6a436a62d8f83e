"""Runs clang-tidy on the C and C++ sources of a finished build: tidy.py BUILD [SOURCE...].

Most of clang-tidy's time goes to system headers, so the sources that share their flags and checks
are checked as one text, in which private names get a number. A batch that
fails, for a finding or a clash that remains, is halved until single sources remain, and only their
findings are reported.

A source that passed is skipped until its object file or the checks change. The build remakes the
object whenever the source, a header or a flag does.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# With its deep inlining, the static analyser spends most of its time inside libraries.
SHALLOW = ["-Xclang", "-analyzer-config", "-Xclang", "mode=shallow"]
# Clang 19 flags libstdc++'s own use of a deprecated function. The compiler reports the real ones.
FLAGS = [*SHALLOW, "-Wno-deprecated-declarations"]
COMMAND = ["clang-tidy-19", "--quiet", *(f"--extra-arg={flag}" for flag in FLAGS)]

PRIVATE_PART = re.compile(r"^namespace \{$.*?^\}  // namespace$", re.M | re.S)
# The name that a line declares, if it starts in the first column.
DECLARED = re.compile(
    r"^(?:struct|class|enum class|enum|using) (\w+)(?: =| final| :| \{)"
    r"|^(?!using |template |namespace )[A-Za-z][^(=\n{]*?[ *&](\w+)(?:\[\])?(?:\(| =|\{|;)",
    re.M,
)


@dataclass
class Source:
    path: Path
    flags: tuple[str, ...]
    built: Path

    @property
    def stamp(self) -> Path:
        return self.built.with_suffix(".tidy")

    @property
    def checks(self) -> tuple[Path, ...]:
        return tuple(c for folder in self.path.parents if (c := folder / ".clang-tidy").exists())

    def passed_before(self) -> bool:
        return self.stamp.exists() and all(
            path.exists() and path.stat().st_mtime < self.stamp.stat().st_mtime
            for path in (self.path, self.built, Path(__file__), *self.checks)
        )


def read_sources(build: Path) -> list[Source]:
    sources: dict[Path, Source] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        path, words = Path(entry["file"]), shlex.split(entry["command"])
        if path.suffix in (".c", ".cpp") and not path.resolve().is_relative_to(build):
            if "-Winvalid-pch" in words:  # Clang cannot read GCC's precompiled header.
                first = words.index("-Winvalid-pch")
                last = max(i for i, word in enumerate(words) if word.endswith("cmake_pch.hxx"))
                del words[first : last + 1]
            at = words.index("-o")
            built = Path(entry["directory"], words[at + 1])
            sources.setdefault(path, Source(path, tuple(words[:at]), built))
    return list(sources.values())


def join(batch: list[Source]) -> str:
    texts = [source.path.read_text() for source in batch]
    taken: set[str] = set()
    for number, text in enumerate(texts):
        spaces = re.findall(r"^namespace (?:riffle::)?(\w+) \{", text, re.M)
        own = "".join(rf"|(?<=\b{space}::)" for space in set(spaces) - {"riffle"})
        private = "".join(PRIVATE_PART.findall(text))
        names = {"main", *("".join(match) for match in DECLARED.findall(private))}
        # A private function may overload a public one, so it keeps its name if it can.
        for name in names:
            if len(batch) > 1 and (name in taken or not name.islower()):
                use = rf"(?:(?<![\w.:>/]){own}){name}\b"
                texts[number] = re.sub(use, f"{name}{number}", texts[number])
        taken |= names
    return "\n".join(texts)


def tidy(build: Path, batch: list[Source]) -> subprocess.CompletedProcess[str]:
    """The joined text stands in for the first source, and so has its flags and checks."""
    with tempfile.TemporaryDirectory() as folder:
        joined, overlay = Path(folder, "joined"), Path(folder, "overlay.json")
        joined.write_text(join(batch))
        file = {"type": "file", "name": str(batch[0].path), "external-contents": str(joined)}
        overlay.write_text(json.dumps({"version": 0, "use-external-names": False, "roots": [file]}))
        command = [
            *COMMAND,
            f"--vfsoverlay={overlay}",
            str(batch[0].path),
            "--",
            *batch[0].flags[1:],
        ]
        return subprocess.run(command, capture_output=True, text=True, cwd=build)


def count_failures(build: Path, batch: list[Source]) -> int:
    result = tidy(build, batch)
    if result.returncode == 0:
        for source in batch:
            source.stamp.touch()
        return 0
    if len(batch) == 1:
        print(result.stdout + result.stderr, flush=True)
        return 1
    half = len(batch) // 2
    return count_failures(build, batch[:half]) + count_failures(build, batch[half:])


def main(build: Path, *chosen: Path) -> int:
    sources = [s for s in read_sources(build) if not chosen or s.path.resolve() in chosen]
    groups = defaultdict(list)
    for source in sources:
        if not source.passed_before():
            # Highway includes a source again for each target, by its own path.
            alone = source.path if "foreach_target.h" in source.path.read_text() else None
            part = source.path.resolve().relative_to(ROOT).parts[0]
            groups[part, source.checks, source.flags, alone].append(source)
    # Large batches go first, so that no core is left waiting for one at the end.
    batches = sorted(groups.values(), key=len, reverse=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = sum(pool.map(lambda batch: count_failures(build, batch), batches))
    print(f"clang-tidy: {len(sources) - failures} of {len(sources)} sources pass")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(*(Path(argument).resolve() for argument in sys.argv[1:])))
