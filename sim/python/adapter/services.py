"""The `streamlab` module as a worker sees it in a lab. ../module has the one for a real Redis."""
import json
import os
import sys
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any

import network
import process
import student
import waiting
import wire


class ServiceError(Exception):
    """A service failed."""
    __module__ = "streamlab"


# The one for a real Redis must stay a single file, which users copy, so it holds what both need.
_real = ModuleType("streamlab")
_real_path = os.path.join(os.path.dirname(__file__), "../module/streamlab.py")
SourceFileLoader("streamlab", _real_path).exec_module(_real)


def _fit_for_json(value: object) -> object:
    if value is None or isinstance(value, (str, int, float)):
        return value
    raise TypeError(f"a service takes text, bytes, numbers, lists and dicts, and this is of the "
                    f"type {type(value).__name__}")


def _begin(name: str, arguments: tuple[object, ...], key: object) -> network.Socket:
    words = [name, *arguments] if key is None else [name, *arguments, key]
    request = json.dumps(_real._plain(words, _fit_for_json), allow_nan=False, ensure_ascii=False)
    call = network.Socket()  # so that asyncio can wait for it
    wire.open_channel(call.inbox)
    wire.put(b"V", call.inbox.channel, student.line(), request.encode(errors="replace"))
    return call


def _result(inbox: wire.Inbox) -> Any:
    if inbox.end == b"F":
        raise ServiceError(inbox.data.decode(errors="replace"))
    results = json.loads(inbox.data)
    return tuple(results) if len(results) > 1 else results[0] if results else None


def blocking(name: str) -> Callable[..., Any]:
    def service(*arguments: object, key: object = None) -> Any:
        with _begin(name, arguments, key) as call:
            waiting.wait(call.inbox.has_ended)
            return _result(call.inbox)
    service.__name__ = service.__qualname__ = name
    return service


def awaitable(name: str) -> Callable[..., Any]:
    async def service(*arguments: object, key: object = None) -> Any:
        import asyncio
        loop, ended = asyncio.get_running_loop(), asyncio.Event()
        with _begin(name, arguments, key) as call:
            loop.add_reader(call.fileno(), ended.set)
            try:
                await ended.wait()
            finally:
                loop.remove_reader(call.fileno())
            return _result(call.inbox)
    service.__name__ = service.__qualname__ = name
    return service


def _module(title: str, services: dict[str, Callable[..., Any]]) -> ModuleType:
    def missing(name: str) -> None:
        raise AttributeError(f"{title} has no '{name}'. This lab's services are: "
                             f"{', '.join(sorted(services)) or '-'}")
    module = sys.modules[title] = ModuleType(title)
    vars(module).update(services, __getattr__=missing, ServiceError=ServiceError)
    return module


def install(names: list[str]) -> None:
    module = _module("streamlab", {name: blocking(name) for name in names})
    vars(module).update(aio=_module("streamlab.aio", {name: awaitable(name) for name in names}),
                        name=lambda: process.name, stopping=lambda: waiting.is_stopping,
                        __path__=[])
