"""A digest of all the code that a stage can run, and of nothing else."""

import ast
import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import cache_from_source, resolve_name, source_hash
from pathlib import Path
from types import CodeType

from aspogamo.video.reader import Video

PACKAGE = Path(__file__).parent.parent
DATA_SUFFIXES = (".json", ".onnx")


def result_digest(module: str, video: Video, *inputs: object) -> str:
    """Of a stage's code and of its own inputs. With this in its name, no stale file is read and no good one is lost."""
    key = repr((code_digest(module), video.content_key, video.times_s[-1], *inputs))
    return hashlib.sha256(key.encode()).hexdigest()[:20]


@cache
def code_digest(module: str, package: Path = PACKAGE) -> str:
    """Of a module, the package's modules that it imports at any remove, and the fitted files in their folders.

    Comments, docstrings and layout do not count.
    """
    code: dict[Path, str] = {}
    files, waiting = _files(package), {module}
    while waiting:
        if (path := files.get(waiting.pop())) and path not in code:
            code[path], imports = _read(path, package)
            waiting |= imports
    folders = {path.parent for path in code}
    data = [path for suffix in DATA_SUFFIXES for path in package.rglob(f"*{suffix}") if _owner(path) in folders]
    contents = {path: text.encode() for path, text in code.items()} | {path: path.read_bytes() for path in data}
    return hashlib.sha256(b"".join(contents[path] for path in sorted(contents))).hexdigest()


def _files(package: Path) -> dict[str, Path]:
    """By the name of their module."""
    parts = {path: path.with_suffix("").parts[len(package.parts) - 1 :] for path in package.rglob("*.py")}
    return {".".join(names).removesuffix(".__init__"): path for path, names in parts.items()}


@cache
def _read(path: Path, package: Path) -> tuple[str, frozenset[str]]:
    """A module's digest, and the names that it imports. Both are slow to find, so they are kept beside its bytecode."""
    source, note = path.read_bytes(), Path(cache_from_source(str(path))).with_suffix(".digest")
    source_key = source_hash(source).hex()
    with suppress(OSError, ValueError):
        key, digest, imports = json.loads(note.read_bytes())
        if key == source_key:
            return digest, frozenset(imports)
    digest, imports = _parse(source, ".".join(path.parent.relative_to(package.parent).parts))
    with suppress(OSError):
        note.parent.mkdir(exist_ok=True)
        note.write_text(json.dumps([source_key, digest, imports]), encoding="ascii")
    return digest, frozenset(imports)


def _parse(source: bytes, importer: str) -> tuple[str, list[str]]:
    """The digest is of the bytecode, without its docstrings and line numbers."""
    tree = ast.parse(source)
    imports = [name for node in _statements(tree) for name in _imported(node, importer)]
    return hashlib.sha256(_essence(compile(tree, "", "exec", optimize=2)).encode()).hexdigest(), imports


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """At any depth. Expressions, which are most of a tree, hold no import."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield child
            yield from _statements(child)


def _essence(value: object) -> str:
    if isinstance(value, CodeType):
        names = value.co_names, value.co_varnames, value.co_freevars, value.co_argcount, value.co_kwonlyargcount
        return repr((value.co_code, value.co_exceptiontable, names, [*map(_essence, value.co_consts)]))
    return repr(sorted(map(repr, value)) if isinstance(value, frozenset) else value)


def _imported(node: ast.AST, importer: str) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield (source := resolve_name("." * node.level + (node.module or ""), importer))
        yield from (f"{source}.{alias.name}" for alias in node.names)  # each may be a module


def _owner(path: Path) -> Path:
    return next(folder for folder in path.parents if (folder / "__init__.py").exists())
