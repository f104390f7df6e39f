"""What the test's bytecode shows of the place where it uses an object of the submission's."""

from __future__ import annotations

import opcode
import os
import sys

from hardcase._programs.drivers.assertion_code import FILE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# From Python 3.12 on, the lowest bit of LOAD_ATTR's argument tells a method.
_METHOD_FLAG = int(sys.version_info >= (3, 12))
_LOAD_METHOD = opcode.opmap["LOAD_ATTR" if _METHOD_FLAG else "LOAD_METHOD"]
_DRIVERS = os.path.dirname(__file__)


def is_about_to_call(frame: Any, name: str) -> bool:
    """Whether the frame is at `x.name(…)`."""
    code, at = frame.f_code, frame.f_lasti
    operation, index = code.co_code[at : at + 2]
    if operation != _LOAD_METHOD or index & _METHOD_FLAG != _METHOD_FLAG:
        return False
    return bool(code.co_names[index >> _METHOD_FLAG] == name)


def is_written_out(frame: Any) -> bool:
    """Whether the test's own code asks for an attribute, and no library does on its behalf."""
    operation = opcode.opname[frame.f_code.co_code[frame.f_lasti]]
    return frame.f_code.co_filename == FILE and operation in ("LOAD_ATTR", "LOAD_METHOD")


def is_result_dropped() -> bool:
    """Whether the test is at a call that is a statement of its own."""
    frame: Any = sys._getframe(1)
    while frame.f_back and frame.f_code.co_filename.startswith(_DRIVERS):
        frame = frame.f_back
    following = (opcode.opname[each] for each in frame.f_code.co_code[frame.f_lasti + 2 :: 2])
    return next((each for each in following if each != "CACHE"), "") == "POP_TOP"
