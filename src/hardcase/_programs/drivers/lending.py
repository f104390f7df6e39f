"""What the submission may do with an object that the test has passed it.

It may use the object as the test's own code would, but not reach through it to the test's
variables, nor replace the methods by which the test will check it.
"""

from __future__ import annotations

import functools
import types

from hardcase._programs.drivers import link, proxies

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

TEST_MODULES = {"__main__"}  # the test, and the files that come with it
DECORATED: set[str] = set()  # the classes that the test gives to a decorator of the submission's
OF_GENERATORS = ("send", "throw", "close", "asend", "athrow", "aclose")
# The attributes of these lead to the test's variables.
_CLOSED: Any = (
    *(types.FunctionType, types.MethodType, types.BuiltinFunctionType, types.MethodWrapperType),
    *(types.GeneratorType, types.CoroutineType, types.AsyncGeneratorType, functools.partial),
    *(types.FrameType, types.TracebackType, types.CodeType, types.ModuleType),
)
LABELS = ("__name__", "__qualname__", "__module__", "__doc__")
# These follow a path of attributes that their caller gives, or rewrite a mock's record.
_NEVER = ("format", "format_map", "configure_mock", "attach_mock", "mock_add_spec", "reset_mock")
# By which libraries take a record apart.
_OF_RECORDS = ("__dataclass_fields__", "__match_args__", "__slots__", "_field_type", "_fields")
# By id, each `__dict__` that the submission has, with the methods that it must not hide.
_given_dicts: dict[int, tuple[dict[str, Any], set[str]]] = {}
_SERVED = ("getattr", "setattr", "delattr", "call", "special", "repr", "poll", "copy", "deepcopy")


def operations(lent: set[int]) -> dict[str, Any]:
    """The test's side of `link.OPERATIONS`. `lent` has the ids of what it has passed."""
    served = {name: _guarded(name, lent) for name in (*_SERVED, "list", "getitem", "dir", "store")}
    return {**dict.fromkeys(link.OPERATIONS, _refuse), **served}


def _guarded(operation: str, lent: set[int]) -> Callable[..., Any]:
    def serve(*operands: Any, **keywords: Any) -> Any:
        target = operands[2 if operation == "special" else 0]
        if id(target) not in lent:
            _refuse()
        if operation == "special":
            is_its_own = any(operands[0] is each for each in type(target).__mro__)
            allowed = operands[1] in proxies.SPECIAL_METHODS and operands[1] != "__init__"
            if not (is_its_own and allowed):
                _refuse()
        elif operation == "getattr":
            return _attribute_of_the_tests(*operands)
        elif operation in ("setattr", "delattr", "store"):
            _check_can_change(*operands[:2])
        elif (
            operation not in ("repr", "dir")
            and isinstance(target, type)
            and not _is_the_tests(target)
        ):
            _refuse()  # a library's class could open any file
        return link.OPERATIONS[operation](*operands, **keywords)

    return serve


def hides_a_method() -> bool:
    """Whether the submission has done so through an object's `__dict__`."""
    return any(not methods.isdisjoint(given) for given, methods in _given_dicts.values())


def _refuse(*_: object) -> Any:
    raise TypeError("the submission cannot do this to an object of the test's")


def _is_the_tests(kind: type) -> bool:
    return kind.__module__ in TEST_MODULES


def _attribute_of_the_tests(target: Any, name: str) -> Any:
    kind = target if isinstance(target, type) else type(target)
    if type(target) is types.FunctionType and name in _SIGNATURE:
        return _SIGNATURE[name](target)
    if type(target) is types.FunctionType and not proxies.is_special(name):
        allowed = True  # one that a decorator has set
    elif type(target) in _CLOSED or (target is kind and not _is_the_tests(kind)):
        allowed = name in OF_GENERATORS and target is not kind
    elif name in _OF_RECORDS or name == "__class__":
        allowed = True
    elif name == "__dict__" and target is not kind and _is_the_tests(kind):
        methods = {each for each in dir(kind) if callable(getattr(kind, each, None))}
        _given_dicts.setdefault(id(vars(target)), (vars(target), methods - set(vars(target))))
        allowed = True
    elif proxies.is_special(name):
        allowed = target is not kind and name in proxies.SPECIAL_METHODS and name != "__init__"
        allowed |= target is kind and kind.__name__ in DECORATED and name in proxies.SPECIAL_METHODS
    else:
        allowed = name not in _NEVER and (name[:1] != "_" or _is_the_tests(kind))
    if type(name) is not str or not (allowed or name in LABELS):
        raise AttributeError(f"{kind.__name__!r} object of the test's has no attribute {name!r}")
    return getattr(target, name)


def _check_can_change(target: Any, name: str) -> None:
    kind = type(target)
    if kind is types.FunctionType and type(name) is str and not proxies.is_special(name):
        return
    if isinstance(target, type) and _is_the_tests(target) and target.__name__ in DECORATED:
        if name in proxies.SPECIAL_METHODS or not proxies.is_special(name):
            return
        _refuse()
    if type(name) is not str or kind in _CLOSED or isinstance(target, type):
        _refuse()
    is_its_data = _is_the_tests(kind) and not callable(getattr(kind, name, None))
    if proxies.is_special(name) or not (
        is_its_data or not (name[:1] == "_" or hasattr(kind, name))
    ):
        _refuse()


def _parameters(function: Any) -> object:
    code = function.__code__
    names = ("co_name", "co_flags", "co_argcount", "co_posonlyargcount", "co_kwonlyargcount")
    known = {name: getattr(code, name) for name in names}
    return types.SimpleNamespace(co_varnames=code.co_varnames, **known)


# What `inspect` and `functools.wraps` ask of a function.
_SIGNATURE: dict[str, Callable[[Any], object]] = {
    "__code__": _parameters,
    "__defaults__": lambda function: function.__defaults__,
    "__kwdefaults__": lambda function: function.__kwdefaults__ and dict(function.__kwdefaults__),
    "__annotations__": lambda _: {},
    "__dict__": lambda _: {},
}
