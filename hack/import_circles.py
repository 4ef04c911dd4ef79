#!/usr/bin/env python3
"""Fails if Rust modules import each other in a circle.

A name that a module only re-exports counts for the file that defines it. Declaring a module is no import.
"""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

Module = tuple[str, ...]

USE = re.compile(r"^\s*(pub(?:\([^)]*\))? )?use ([^;]+);", re.MULTILINE)


def paths(tree: str) -> Iterator[tuple[Module, str]]:
    """Each path of a `use`, with the name that it gets."""
    stack: list[Module] = [()]
    for text, end in re.findall(r"([^{},]*)([{},]|$)", tree):
        path, _, alias = text.strip().partition(" as ")
        whole = stack[-1] + tuple(part for part in path.split("::") if part)
        if end == "{":
            stack.append(whole)
            continue
        if path:
            whole = whole[:-1] if whole[-1] == "self" else whole
            yield whole, alias or whole[-1]
        if end == "}":
            stack.pop()


class Crate:
    def __init__(self, root: Path) -> None:
        self.files: dict[Module, Path] = {}
        self.code: dict[Module, str] = {}
        self.names: dict[Module, dict[str, Module]] = {}
        for file in root.rglob("*.rs"):
            module = tuple(part for part in file.relative_to(root).with_suffix("").parts if part not in ("mod", "lib"))
            if "tests" in module or "testing" in module or module == ("main",):
                continue
            code = re.sub(r"//.*|pub\(in [^)]*\)", "", file.read_text().split("#[cfg(test)]\nmod tests {")[0])
            self.files[module], self.code[module] = file, code
            self.names[module] = {name: path for _, tree in USE.findall(code) for path, name in paths(tree)}

    def home(self, module: Module, path: Module) -> Module | None:
        """The module that defines what `path` names. None for another crate's, and for a module itself."""
        for index, part in enumerate(path):
            if part in ("crate", "super", "self"):
                module = {"crate": (), "super": module[:-1], "self": module}[part]
            elif (*module, part) in self.files:
                module = (*module, part)
            elif part in self.names[module] and self.names[module][part][0] != part:
                return self.home(module, self.names[module][part] + path[index + 1 :])
            else:
                return module if index else None
        return None

    def imports(self, module: Module) -> set[Module]:
        body = USE.sub("", self.code[module])
        used = [path for public, tree in USE.findall(self.code[module]) if not public for path, _ in paths(tree)]
        used += [tuple(text.split("::")) for text in re.findall(r"\b\w+(?:::\w+)+", body)]
        return {home for path in used if (home := self.home(module, path)) is not None and home != module}


def circles(graph: dict[Module, set[Module]]) -> Iterator[list[Module]]:
    while True:
        try:
            graphlib.TopologicalSorter(graph).prepare()
            return
        except graphlib.CycleError as error:
            circle = error.args[1][::-1]
            yield circle
            graph[circle[-2]].remove(circle[-1])


def main() -> int:
    found = 0
    for root in map(Path, sys.argv[1:]):
        crate = Crate(root)
        for circle in circles({module: crate.imports(module) for module in sorted(crate.files)}):
            print(" -> ".join(str(crate.files[module]) for module in circle))
            found += 1
    return min(found, 1)


if __name__ == "__main__":
    sys.exit(main())
