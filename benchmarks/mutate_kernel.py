"""Mutation testing: break the kernel in one small way at a time, and see whether a test notices.

    python benchmarks/mutate_kernel.py [MODULE ...]

It works on a copy of the tree. The tests of tests/kernel are collected once. For each mutant a
forked process swaps in the changed function, and runs the tests that reach the changed line until
one fails. The mutants that survive are printed. Needs a system with fork.
"""

import __future__

import argparse
import ast
import gc
import os
import pickle
import resource
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from types import CodeType, FrameType, FunctionType
from typing import Any, NamedTuple

import pytest

ROOT = Path(__file__).parents[1]
SLOW_TEST_SECONDS = 1
_PAIRS: list[tuple[Any, Any]] = [
    *((ast.Lt, ast.LtE), (ast.Gt, ast.GtE), (ast.Eq, ast.NotEq), (ast.Add, ast.Sub)),
    *(("lo", "hi"), ("lo_open", "hi_open"), ("lower", "upper"), ("min", "max"), ("all", "any")),
    (">", ">="),
]
_SWAPS = {**dict(_PAIRS), **{b: a for a, b in _PAIRS}}


class Test(NamedTuple):
    run: Callable[[], None]
    seconds: float


def _variants(node: ast.AST) -> Iterator[ast.AST]:
    """What may stand in the place of a node."""

    def changed(**fields: Any) -> ast.AST:
        return type(node)(**{**dict(ast.iter_fields(node)), **fields})

    match node:
        case ast.Compare(ops=ops):
            for k, op in enumerate(ops):
                if type(op) in _SWAPS:
                    yield changed(ops=[*ops[:k], _SWAPS[type(op)](), *ops[k + 1 :]])
        case ast.BinOp(op=op) if type(op) in _SWAPS:
            yield changed(op=_SWAPS[type(op)]())
        case ast.BoolOp(values=values):
            for rest in (values[:k] + values[k + 1 :] for k in range(len(values))):
                yield changed(values=rest) if len(rest) > 1 else rest[0]
        case ast.UnaryOp(operand=operand) | ast.Call(func=ast.Name(id="neg"), args=[operand]):
            yield operand
        case ast.If() | ast.IfExp():
            yield from (changed(test=ast.Constant(truth)) for truth in (False, True))
        case (
            ast.List(elts=items, ctx=ast.Load())
            | ast.Tuple(elts=[ast.Starred(), *_] as items, ctx=ast.Load())
        ):
            yield from (changed(elts=items[:k] + items[k + 1 :]) for k in range(len(items)))
        case ast.Attribute(attr=name, ctx=ast.Load()) if name in _SWAPS:
            yield changed(attr=_SWAPS[name])
        case ast.Name(id="min" | "max" | "all" | "any" as name):
            yield changed(id=_SWAPS[name])
        case ast.Constant(value=bool(truth)):
            yield ast.Constant(not truth)
        case ast.Constant(value=0 | 1 | 2 as number):
            yield ast.Constant(number + 1)
        case ast.Constant(value=">" | ">=" as kind):
            yield ast.Constant(_SWAPS[kind])
        case ast.Expr(value=ast.Call() | ast.Yield() | ast.YieldFrom()) | ast.AugAssign():
            yield ast.Pass()


def _in_place_of(node: Any, variant: Any) -> ast.AST:
    """The original stays as dead code, so that a closure keeps its variables."""
    if isinstance(node, ast.stmt):
        return ast.If(ast.Constant(True), [variant], [node])
    return ast.IfExp(ast.Constant(True), variant, node)


def _places(node: ast.AST, line: int = 0) -> Iterator[tuple[Any, int, Callable[[ast.AST], None]]]:
    """Each node inside a function, with the line of its statement and the way to replace it."""
    for field, content in ast.iter_fields(node):
        if field in ("annotation", "returns", "decorator_list", "pattern") or (
            isinstance(node, ast.FunctionDef) and field == "args"
        ):
            continue
        for k, child in enumerate(content if isinstance(content, list) else [content]):
            if isinstance(child, ast.AST):
                inside = line or isinstance(node, ast.FunctionDef)
                start = child.lineno if inside and isinstance(child, ast.stmt) else line
                if start and hasattr(child, "lineno"):
                    is_list = isinstance(content, list)
                    put = (
                        partial(content.__setitem__, k)
                        if is_list
                        else partial(setattr, node, field)
                    )
                    yield child, start, put
                yield from _places(child, start)


def _forked(work: Callable[[], Any]) -> Any:
    """The result of work in a copy of this process, or None if that dies."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            os.close(2)
            resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
            with os.fdopen(writing, "wb") as pipe:
                pipe.write(pickle.dumps(work()))
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        answer = pipe.read()
    os.waitpid(child, 0)
    return pickle.loads(answer) if answer else None


def _traced(run: Callable[[], None], folder: str) -> tuple[set[tuple[str, int]], float]:
    lines: set[tuple[str, int]] = set()

    def trace(frame: FrameType, *_: Any) -> Any:
        if frame.f_code.co_filename.startswith(folder):
            lines.add((frame.f_code.co_filename, frame.f_lineno))
            return trace
        return None

    sys.settrace(trace)
    run()
    return lines, time.process_time()


def _coverage(kernel: Path) -> dict[tuple[str, int], list[Test]]:
    """The tests that reach each line, quickest first. Each starts with empty caches."""
    items: list[Any] = []

    class Collector:
        def pytest_collection_finish(self, session: pytest.Session) -> None:
            items.extend(session.items)

    pytest.main(["--collect-only", "-qq", "tests/kernel"], [Collector()])
    for cached in (x for x in gc.get_objects() if hasattr(type(x), "cache_clear")):
        if cached.__module__.startswith("proofcheck."):
            cached.cache_clear()
    gc.freeze()
    reaching = defaultdict(list)
    for item in items:
        run = partial(item.obj, **(item.callspec.params if hasattr(item, "callspec") else {}))
        if (result := _forked(partial(_traced, run, str(kernel)))) is None:
            raise SystemExit(f"{item.nodeid} fails without any mutation")
        for line in result[0] if result[1] < SLOW_TEST_SECONDS else ():
            reaching[line].append(Test(run, result[1]))
    return {line: sorted(tests, key=lambda test: test.seconds) for line, tests in reaching.items()}


def _codes(code: CodeType) -> Iterator[CodeType]:
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from (inner, *_codes(inner))


def _first_failure(
    definition: ast.stmt,
    path: Path,
    mutate: Callable[[], None],
    live: dict[tuple[str, str], list[FunctionType]],
    tests: list[Test],
) -> int:
    """The place of the first test that fails on the mutant, or -1."""
    mutate()
    module = ast.fix_missing_locations(ast.Module([definition], []))
    for code in _codes(compile(module, path, "exec", __future__.annotations.compiler_flag)):
        for function in live.get((str(path), code.co_qualname), ()):
            function.__code__ = code
    for place, test in enumerate(tests):
        signal.setitimer(signal.ITIMER_PROF, 0.5 + 3 * test.seconds)
        try:
            test.run()
        except BaseException:  # pytest's own failures are not Exceptions
            return place
    return -1


def _mutate(paths: list[Path], kernel: Path) -> Counter[str]:
    reaching, counts, live = _coverage(kernel), Counter[str](), defaultdict(list)
    gc.unfreeze()
    for function in (x for x in gc.get_objects() if type(x) is FunctionType):
        if not function.__code__.co_name.startswith("<"):
            live[function.__code__.co_filename, function.__code__.co_qualname].append(function)
    gc.freeze()
    for path in paths:
        for definition in ast.parse(path.read_text(encoding="utf-8")).body:
            lucky: list[Test] = []  # a test that killed one mutant often kills its neighbours
            for node, start, put in _places(definition):
                lines = (*range(node.lineno, node.end_lineno + 1), start)
                found = next(filter(None, (reaching.get((str(path), n)) for n in lines)), None)
                for variant in _variants(node):
                    tests = [*lucky[:5], *found] if found else []
                    mutate = partial(put, _in_place_of(node, variant))
                    place = _forked(partial(_first_failure, definition, path, mutate, live, tests))
                    outcome = {None: "timed out or died", -1: "survived"}.get(place, "killed")
                    counts[outcome] += 1
                    if outcome == "killed":
                        lucky = list(dict.fromkeys([tests[place], *lucky]))
                    elif outcome == "survived":
                        old, new = (ast.unparse(x).split("\n")[0][:90] for x in (node, variant))
                        print(f"{path.name}:{node.lineno}: {old}  ->  {new}", flush=True)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("modules", nargs="*", default=["*"], help="such as rules or judge")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder).resolve()
        for part in ("proofcheck", "benchmarks", "tests/kernel"):
            shutil.copytree(ROOT / part, copy / part, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(ROOT / "pyproject.toml", copy)
        os.chdir(copy)
        sys.path.insert(0, str(copy))
        kernel = copy / "proofcheck" / "kernel"
        paths = [path for name in options.modules for path in sorted(kernel.glob(f"{name}.py"))]
        counts = _mutate(paths, kernel)
    print(f"{counts.total()} mutants: {dict(counts)}")


if __name__ == "__main__":
    main()
