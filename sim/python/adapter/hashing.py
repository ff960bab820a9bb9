"""hash() as a student's file sees it. In production the hash of a text differs from one process to
the next. Every life is a fork of one host and has the same, so here its pid is mixed in."""
import sys
from types import FrameType

import process


def _has_text(value: object) -> bool:
    if isinstance(value, (tuple, frozenset)):
        return any(map(_has_text, value))
    return isinstance(value, (str, bytes)) and len(value) > 0


def _is_for_a_lookup() -> bool:
    """Whether a dict or a set has called a __hash__. That must agree with Python's own hash, or an
    object would not find the text that it equals."""
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_back:
        if frame.f_code.co_name == "__hash__" and frame.f_back.f_code is not salted.__code__:
            return True
        frame = frame.f_back
    return False


def salted(value: object, /) -> int:
    plain = hash(value)
    return hash(f"{process.pid} {plain}") if _has_text(value) and not _is_for_a_lookup() else plain
