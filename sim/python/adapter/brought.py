"""A worker that knows nothing of streamlab (docs/your-worker.md). The function that has its effect
becomes a call to the lab's one service, and a supervisor is assumed to restart it."""
import ast
import builtins
import inspect
import os
import pkgutil
import sys
from collections.abc import Iterator, Mapping
from typing import Any

import process
import services
import student

CALL, AWAIT = "__streamlab_effect__", "__streamlab_async_effect__"
ACKNOWLEDGING = ("xack", "xackdel")
MOST_DEPTH, MOST_VALUES = 8, 20000

Function = ast.FunctionDef | ast.AsyncFunctionDef

description: dict[str, Any] = {}
defined: list[str] = []  # every function of the worker's files, as module.Class.function
replaced: dict[str, Function] = {}  # as they were


# What a call is about.

def _texts(value: object, depth: int, seen: dict[int, object]) -> Iterator[str]:
    """All the text and the numbers that a value holds. The lab looks for a job's mark in them."""
    kind = type(value)
    library = str(kind.__module__).partition(".")[0]
    if isinstance(value, (bytes, bytearray)):
        yield value.decode(errors="replace")
    elif isinstance(value, (str, int, float)) or library in ("uuid", "decimal", "pathlib"):
        yield str(value)
    elif (depth < MOST_DEPTH and id(value) not in seen and len(seen) < MOST_VALUES
          and library not in ("redis", "logging", "asyncio", "threading", "concurrent")
          and not inspect.ismodule(value) and not inspect.isroutine(value)
          and not inspect.isclass(value)):
        seen[id(value)] = value
        if isinstance(value, Mapping):
            parts = [part for pair in value.items() for part in pair]
        elif isinstance(value, (list, tuple, set, frozenset)) or library == "collections":
            parts = list(value) if hasattr(value, "__iter__") else []
        else:
            parts = list(getattr(value, "__dict__", {}).values())
            parts += [getattr(value, slot.__name__, None) for base in kind.__mro__
                      for slot in vars(base).values() if inspect.ismemberdescriptor(slot)]
        for part in parts:
            yield from _texts(part, depth + 1, seen)


def _request(owner: object, arguments: tuple[object, ...]) -> list[object]:
    def text(value: object) -> str:
        return " ".join(sorted(_texts(value, 0, {})))
    return [[text(argument) for argument in arguments], text(owner)]


def _call(owner: object, *arguments: object) -> Any:
    services.blocking(description["service"])(*_request(owner, arguments))
    return description.get("returns", True)


async def _await(owner: object, *arguments: object) -> Any:
    await services.awaitable(description["service"])(*_request(owner, arguments))
    return description.get("returns", True)


# Replacing the function.

def _functions(node: ast.AST, prefix: str, in_class: bool) -> Iterator[tuple[str, Function, bool]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef)):
            is_static = any(ast.unparse(each) == "staticmethod" for each in child.decorator_list)
            yield f"{prefix}.{child.name}", child, in_class and not is_static
            yield from _functions(child, f"{prefix}.{child.name}", False)
        elif isinstance(child, ast.ClassDef):
            yield from _functions(child, f"{prefix}.{child.name}", True)
        else:
            yield from _functions(child, prefix, in_class)


def _stand_in(function: Function, is_method: bool) -> list[ast.stmt]:
    spec = function.args
    names = [each.arg for each in spec.posonlyargs + spec.args]
    if not (is_method and names):
        names.insert(0, "None")
    names += [each.arg for each in spec.kwonlyargs]
    names += [f"*{spec.vararg.arg}"] if spec.vararg else []
    names += [f"*{spec.kwarg.arg}.values()"] if spec.kwarg else []
    callee = f"await {AWAIT}" if isinstance(function, ast.AsyncFunctionDef) else CALL
    statement = ast.parse(f"return {callee}({', '.join(names)})").body[0]
    for node in ast.walk(statement):  # with no line of its own, a story shows its caller's
        vars(node).update(lineno=0, end_lineno=0, col_offset=0, end_col_offset=0)
    return [statement]


def _rewrite(file: str, tree: ast.AST) -> None:
    """Only the body goes, so the signature, the decorators and every alias stay as they are."""
    module = file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    for name, function, is_method in list(_functions(tree, module, False)):
        defined.append(name)
        if f".{name}".endswith("." + description["effect"]):
            replaced[name] = type(function)(**vars(function))
            function.body = _stand_in(function, is_method)


def _replace_in_library(name: str) -> bool:
    holder_name, _, attribute = name.rpartition(".")
    if name.partition(".")[0] in student.modules:
        return False
    try:
        holder = pkgutil.resolve_name(holder_name)
        original = getattr(holder, attribute)
    except (ImportError, AttributeError, ValueError):
        return False
    is_method = inspect.isclass(holder) and inspect.isfunction(
        inspect.getattr_static(holder, attribute))
    callee = _await if inspect.iscoroutinefunction(original) else _call

    def stand_in(*arguments: object, **named: object) -> Any:
        return callee(*(() if is_method else (None,)), *arguments, *named.values())
    setattr(holder, attribute, stand_in)
    return True


def _problem() -> str | None:
    effect = description["effect"]
    if len(replaced) > 1:
        return (f"{effect} could be any of these: {', '.join(replaced)}. "
                "Give --effect one of them in full.")
    if not replaced and not _replace_in_library(effect):
        return (f"there is no function {effect} in this file, in a module that it imports from "
                f"beside it, or in an installed package. These are defined: "
                f"{', '.join(defined[:30]) or '-'}")
    for function in replaced.values():
        for node in ast.walk(function):
            if isinstance(node, ast.Attribute) and node.attr in ACKNOWLEDGING:
                return (f"{effect} also calls {node.attr}, which would be replaced with the rest "
                        "of it. Give --effect a function that has the effect and nothing else.")
    return None


# The process.

def _notice_lost_connections() -> None:
    def note(error: Exception, *arguments: object, **named: Any) -> None:
        student.may_give_up = True
        errors.RedisError.__init__(error, *arguments, **named)
    errors = sys.modules["redis.exceptions"]
    errors.ConnectionError.__init__ = errors.TimeoutError.__init__ = note


def install(given: dict[str, Any]) -> None:
    """In the host, before the files are compiled."""
    description.update(given)
    vars(builtins).update({CALL: _call, AWAIT: _await})
    student.rewrite = _rewrite
    _notice_lost_connections()


def begin_life() -> None:
    if not description:
        return
    os.environ["HOSTNAME"] = process.name
    for setting in description.get("env", []):
        name, _, value = setting.partition("=")
        os.environ[name] = value.replace("{worker}", process.name)
    if problem := _problem():
        student.stop(problem, 0, compiles=False)
