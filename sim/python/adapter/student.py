"""The student's files: loading them, finding their lines, and telling of their errors."""
import ast
import builtins
import contextvars
import importlib.machinery
import linecache
import os
import sys
import traceback
from collections.abc import Callable, Sequence
from types import CodeType, FrameType, ModuleType
from typing import Any, NoReturn

import wire

STEP = "__streamlab_step__"
MOST_FRAMES_SHOWN = 8

main_file = ""
most_steps = 0
files: set[str] = set()
modules: dict[str, tuple[CodeType, bool]] = {}  # each one's code, and whether it is a package
own_builtins: dict[str, object] = {}  # what these files see in place of Python's
rewrite: Callable[[str, ast.AST], None] | None = None  # may change a file before it is compiled
# A supervised worker that has lost a connection may die of it, as it would in production.
may_give_up = False
# Where a thread or a task was started, for one that has no frame in the student's file.
started_at = contextvars.ContextVar("started_at", default=0)


def line() -> int:
    """The innermost line of the student's own file that is running."""
    frame: FrameType | None = sys._getframe(1)
    while frame:
        if frame.f_code.co_filename == main_file and frame.f_lineno:
            return frame.f_lineno
        frame = frame.f_back
    return started_at.get()


def stop(message: str, at_line: int | None = None, compiles: bool = True) -> NoReturn:
    wire.end_life(b"E", line() if at_line is None else at_line, message, not compiles)
    raise AssertionError


def step() -> bool:
    wire.steps += 1
    if wire.steps > most_steps:
        wire.end_life(b"L", line())
    return True


def _step_at(node: ast.AST) -> ast.expr:
    call = ast.Call(ast.Name(STEP, ast.Load()), [], [])
    for part in (call, call.func):
        part.lineno = part.end_lineno = getattr(node, "lineno")
        part.col_offset = part.end_col_offset = 0
    return call


def _count_steps(tree: ast.AST) -> None:
    """Has each round of a loop, and each call, counted. So an endless loop ends at the same line
    on any machine and in any Python, and redis-py is not slowed down."""
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.comprehension):
            node.ifs.insert(0, _step_at(node.iter))
        elif isinstance(node, (ast.While, ast.For, ast.AsyncFor)):
            node.body.insert(0, ast.copy_location(ast.Expr(_step_at(node)), node))
        elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            place = 0 if ast.get_docstring(node) is None else 1
            node.body.insert(place, ast.copy_location(ast.Expr(_step_at(node)), node))


def _imported_by(tree: ast.AST, package: str) -> list[str]:
    """Every name that may be a module, each after the packages that hold it."""
    names: list[str] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            above = package.rsplit(".", node.level - 1)[0] if node.level else ""
            base = ".".join(part for part in (above, node.module) if part)
            names += [f"{base}.{alias.name}" for alias in node.names if base]
    return [name.rsplit(".", cut)[0] for name in names for cut in range(name.count("."), -1, -1)]


def compile_file(name: str, text: bytes, package: str = "") -> tuple[CodeType, list[str]]:
    """The file's code, and what it imports."""
    files.add(name)
    source = text.decode()
    linecache.cache[name] = (len(source), None, source.splitlines(True), name)
    tree = ast.parse(source, name)
    _count_steps(tree)
    if rewrite:
        rewrite(name, tree)
    return compile(tree, name, "exec", dont_inherit=True), _imported_by(tree, package)


def run(code: CodeType, module: ModuleType) -> None:
    vars(module).update(own_builtins)
    exec(code, vars(module))


class Finder:
    """Imports the modules that streamlab found beside the file."""

    def find_spec(self, name: str, path: Sequence[str] | None,
                  target: ModuleType | None = None) -> importlib.machinery.ModuleSpec | None:
        if name not in modules:
            return None
        loader: Any = self
        return importlib.machinery.ModuleSpec(name, loader, is_package=modules[name][1])

    def create_module(self, spec: importlib.machinery.ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        code = modules[module.__name__][0]
        module.__file__ = code.co_filename
        run(code, module)


def install() -> None:
    setattr(builtins, STEP, step)
    sys.meta_path.insert(0, Finder())


def frames_of(error: BaseException) -> list[tuple[str, int, str]]:
    """The file, line and function of each of the student's frames, the innermost last."""
    return [(frame.f_code.co_filename, number, frame.f_code.co_name)
            for frame, number in traceback.walk_tb(error.__traceback__)
            if frame.f_code.co_filename in files]


def _advice(error: BaseException) -> list[str]:
    if isinstance(error, MemoryError):
        return ["The worker is out of memory. Does a list or a string grow without end?"]
    if isinstance(error, PermissionError):
        return ["In a lab a worker has no files and starts no process. Keep its state in Redis."]
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, KeyError) and frames and frames[-1].f_locals.get("self") is os.environ:
        return ["The worker gets none of your environment variables. 'streamlab probe' takes them "
                "as --env NAME=VALUE."]
    if isinstance(error, KeyError) and error.args and isinstance(error.args[0], str):
        if error.args[0].isupper():
            return ["In a lab the only environment variables are REDIS_URL and TZ."]
        return ["If the key is there, it may be bytes: see decode_responses=True in redis.Redis."]
    return []


def fail(error: BaseException) -> NoReturn:
    """Ends the run with an exception that nobody caught, showing the student's frames only."""
    while getattr(error, "exceptions", None):  # a TaskGroup's
        error = getattr(error, "exceptions")[0]
    frames = frames_of(error)
    text = str(error)
    compiles = True
    if isinstance(error, SyntaxError) and error.filename in files:
        compiles = False
        frames.append((error.filename, error.lineno or 0, "<module>"))
        text = error.msg
    kind = type(error)
    is_plain = kind.__module__ in ("builtins", "__main__")
    name = kind.__name__ if is_plain else f"{kind.__module__}.{kind.__name__}"
    told = [f"{name}: {text[:600]}" if text else name]
    if len(frames) > 1 or (frames and frames[0][0] != main_file):
        told += [f"  {os.path.basename(file)}:{number}, in {function}"
                 for file, number, function in reversed(frames[-MOST_FRAMES_SHOWN:])]
    own = [number for file, number, _ in frames if file == main_file]
    stop("\n".join(told + _advice(error)), own[-1] if own else started_at.get(), compiles)
