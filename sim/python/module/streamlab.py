"""`import streamlab` outside a lab, so that an answer runs unchanged against a real Redis.

    PYTHONPATH=THIS_FOLDER STREAMLAB_NAME=alice python3 13-xclaim.py

A lab's services are stood in for: any `streamlab.NAME(...)` prints its call as a line of JSON and
returns True. To have it do the real thing, define NAME in a module `streamlab_services`.
"""
import importlib
import importlib.util
import json
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable, Mapping
from types import FrameType, ModuleType
from typing import Any


class ServiceError(Exception):
    """A service failed."""


def name() -> str:
    """$STREAMLAB_NAME, or else the host's name and the process's number."""
    return os.environ.get("STREAMLAB_NAME") or f"{socket.gethostname()}-{os.getpid()}"


_is_stopping = False
_is_listening = False


def _listen_for_sigterm() -> None:
    global _is_listening
    earlier = signal.getsignal(signal.SIGTERM)

    def note(number: int, frame: FrameType | None) -> None:
        global _is_stopping
        _is_stopping = True
        if callable(earlier):
            earlier(number, frame)
    signal.signal(signal.SIGTERM, note)
    _is_listening = True


def stopping() -> bool:
    """Whether SIGTERM has come. Until the main thread first asks, SIGTERM ends the process."""
    if not _is_listening and threading.current_thread() is threading.main_thread():
        _listen_for_sigterm()
    return _is_stopping


def _plain(value: object, other: Callable[[object], object] = lambda value: value) -> object:
    """redis-py gives bytes or text, and a service takes either. A lab's services use this too."""
    if isinstance(value, (bytes, bytearray)):
        return value.decode(errors="backslashreplace")
    if isinstance(value, Mapping):
        return {_plain(key, other): _plain(item, other) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_plain(item, other) for item in value]
    return other(value)


def _service(service: str) -> Callable[..., Any]:
    if service.startswith("_"):
        raise AttributeError(service)

    def call(*arguments: object, key: object = None) -> Any:
        plain = [_plain(each) for each in (arguments if key is None else (*arguments, key))]
        if importlib.util.find_spec("streamlab_services"):
            return getattr(importlib.import_module("streamlab_services"), service)(*plain)
        sys.stdout.write(json.dumps({"worker": name(), "call": service, "with": plain}) + "\n")
        sys.stdout.flush()
        return True
    return call


def _awaitable_service(service: str) -> Callable[..., Any]:
    import asyncio  # only now, since it is slow to load
    call = _service(service)
    return lambda *arguments, **named: asyncio.to_thread(call, *arguments, **named)


def __getattr__(service: str) -> Callable[..., Any]:
    return _service(service)


__path__: list[str] = []  # so that `from streamlab.aio import send_mail` works
aio = sys.modules["streamlab.aio"] = ModuleType("streamlab.aio")
vars(aio).update(__getattr__=_awaitable_service, ServiceError=ServiceError)
