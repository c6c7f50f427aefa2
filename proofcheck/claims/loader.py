"""Finds a paper and runs its modules. Bundled papers get no special treatment."""

import importlib
import re
import shlex
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec, spec_from_file_location
from itertools import count
from os import PathLike
from pathlib import Path
from types import ModuleType

from proofcheck.errors import InputError

from .checks import nearest
from .draft import LOADING, Draft, current_draft
from .paper import LoadedPaper, Paper, paper_name

_LOADED: dict[Path, LoadedPaper] = {}
_UNFINISHED: set[Path] = set()
_SERIAL = count()
_SLIPS = {
    r"operand type.* for \^": ". In sympy a power is x**2; only text may have x^2",
    r"Lemma\.\w+\(\) missing": '. The name comes first, as in lemma.claim("square", "x^2 >= 0")',
}


def bundled_papers() -> dict[str, Path]:
    package = Path(__file__).resolve().parents[1]
    shelf = package / "bundled" if (package / "bundled").is_dir() else package.parent / "lemmas"
    return {path.name: path for path in sorted(shelf.glob("*")) if modules_in(path)}


def modules_in(folder: Path) -> list[Path]:
    """The files of a folder that belong to the paper: not its tests, nor an editor's copies."""
    others = ("_", ".", "test_", "conftest.")
    files = (path for path in folder.glob("*.py") if not path.name.startswith(others))
    return sorted(files) or list(folder.glob("__init__.py"))


def load_paper(paper: str | PathLike[str]) -> LoadedPaper:
    """Load a folder, a single file or a bundled paper, once.

    In a lemma module, a relative path starts from the folder that holds the paper.
    """
    path = _locate(paper)
    if path in _UNFINISHED:
        raise InputError(f"the paper {paper_name(path)} needs itself in order to load")
    if path not in _LOADED:
        _LOADED[path] = _load(path)
    current_draft().imports.append(_LOADED[path])
    return _LOADED[path]


def _locate(paper: str | PathLike[str]) -> Path:
    draft = LOADING.get()
    path = (draft.path.parent if draft else Path()) / Path(paper).expanduser()
    if (path.suffix == ".py" and path.is_file()) or modules_in(path):
        _refuse_part_of_a_paper(path)
        return path.resolve()
    bundled = bundled_papers()
    if str(paper) in bundled:
        return bundled[str(paper)].resolve()
    if path.exists():
        raise InputError(f"{paper} is not a paper: expected a .py file or a folder of them")
    choices = f"a bundled paper ({', '.join(bundled)})"
    raise InputError(f"{paper} is neither a path nor {choices}{nearest(str(paper), bundled)}")


def _refuse_part_of_a_paper(path: Path) -> None:
    """Without its `__init__.py`, a module would take the paper's parameters for variables."""
    front = path.parent / "__init__.py"
    if path.is_file() and front.is_file() and b"proofcheck" in front.read_bytes():
        command = f"proofcheck check {shlex.quote(str(path.parent))} --only LEMMA"
        raise InputError(f"{path} is part of a paper: name its folder, as in {command}")


def _load(path: Path) -> LoadedPaper:
    with _loading(path) as draft:
        package = _run_modules(path)
        front = draft.front or Paper(paper_name(path))
    lemmas = sorted(draft.lemmas.values(), key=lambda lemma: _natural_order(lemma.label))
    if not any(lemma.claims for lemma in lemmas):
        hint = "; a module that imports its neighbours is checked by naming its folder"
        raise InputError(f"{path} states no claims{hint if path.is_file() else ''}")
    parameters, imports = tuple(draft.parameters.values()), tuple(dict.fromkeys(draft.imports))
    return LoadedPaper(path, package, front, tuple(lemmas), parameters, imports)


@contextmanager
def _loading(path: Path) -> Iterator[Draft]:
    draft = Draft(path)
    token = LOADING.set(draft)
    _UNFINISHED.add(path)
    # Cached bytecode can miss a digit changed within the second, and would check the old claim.
    previous, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        with redirect_stdout(sys.stderr):  # an author's print must not spoil JSON output
            yield draft
    except (Exception, SystemExit) as error:
        raise InputError(describe_error(error, path)) from error
    finally:
        sys.dont_write_bytecode = previous
        _UNFINISHED.discard(path)
        LOADING.reset(token)


def _run_modules(path: Path) -> ModuleType:
    name = f"proofcheck_paper_{next(_SERIAL)}"
    source = path if path.is_file() else path / "__init__.py"
    spec = spec_from_file_location(name, source) if source.is_file() else None
    package = module_from_spec(spec or ModuleSpec(name, None))
    sys.modules[name] = package
    if path.is_dir():
        package.__path__ = [str(path)]
    if spec and spec.loader:
        spec.loader.exec_module(package)
    for file in modules_in(path):
        if "." in file.stem:
            raise InputError(f"rename {file.name} to {file.stem.replace('.', '_')}.py")
        if file != source:
            importlib.import_module(f"{name}.{file.stem}")
    return package


def describe_error(error: BaseException, paper: Path) -> str:
    """One message that names the author's own line, in place of a traceback."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [(f.filename, f.lineno) for f in frames if Path(f.filename).is_relative_to(paper)]
    cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError) and error.filename:
        places, cause = [(error.filename, error.lineno)], error.msg
    elif isinstance(error, ImportError):
        cause = re.sub(r"proofcheck_paper_\d+", paper_name(paper), cause) + _import_advice(
            error, paper
        )
    elif isinstance(error, TypeError):
        cause += "".join(advice for sign, advice in _SLIPS.items() if re.search(sign, cause))
    file, line = places[-1] if places else (str(paper), None)
    return f"{file}, line {line}: {cause}" if line else f"{file}: {cause}"


def _import_advice(error: ImportError, paper: Path) -> str:
    if paper.is_file() and "relative import" in str(error):
        return f". This module is part of a larger paper: name the folder {paper.parent}"
    if (paper / f"{error.name}.py").is_file():
        return f". Import a neighbour with a dot: from .{error.name} import ..."
    return ""


def _natural_order(label: str) -> tuple[bool, list[tuple[str, int]]]:
    """Lemma 2.4, Claim 2.12, Lemma A.1, and then those without a number."""
    number = re.search(r"(\b[A-Z]\.)?\d.*", label)
    parts = re.findall(r"\d+|[^\W\d]+", number[0]) if number else []
    return not number, [("", int(part)) if part.isdecimal() else (part, 0) for part in parts]
