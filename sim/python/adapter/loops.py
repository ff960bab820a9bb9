"""What asyncio needs beyond the sockets and the clock."""
import asyncio
import contextvars
from typing import Any

import network
import student

_loop: Any = asyncio.BaseEventLoop
_create_task = _loop.create_task
_create_connection = _loop.create_connection
_report = _loop.default_exception_handler


async def _getaddrinfo(loop: object, host: object, port: object, **named: object) -> list[Any]:
    return network.getaddrinfo(host, port)


def _create_task_with_line(loop: object, *arguments: Any, **named: Any) -> Any:
    """redis-py writes some commands from a task of its own, which has no frame of the student's."""
    def create() -> Any:
        student.started_at.set(line)
        return _create_task(loop, *arguments, **named)
    line = student.line()
    return contextvars.copy_context().run(create)


def _connect_in_the_clear(loop: object, *arguments: Any, **named: Any) -> Any:
    plain = {name: value for name, value in named.items()
             if not name.startswith("ssl") and name != "server_hostname"}
    return _create_connection(loop, *arguments, **plain)


def _report_or_fail(loop: object, context: dict[str, Any]) -> None:
    """An exception in a student's task that nobody awaits is as uncaught as any other."""
    error = context.get("exception")
    if isinstance(error, Exception) and student.frames_of(error) and not student.may_give_up:
        student.fail(error)
    _report(loop, context)


def install() -> None:
    _loop.getaddrinfo = _getaddrinfo
    _loop.create_task = _create_task_with_line
    _loop.create_connection = _connect_in_the_clear
    _loop.default_exception_handler = _report_or_fail
