"""The types that exist on both sides of a link, and how each is taken apart and made again."""

from __future__ import annotations

import builtins
import sys
import types
from itertools import chain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_DATE = ("year", "month", "day")
_TIME = ("hour", "minute", "second", "microsecond", "tzinfo")
EXCEPTION_LINKS = ("__cause__", "__context__", "__suppress_context__", "__notes__")
NUMPY_VIEW = "numpy.ndarray.view"  # of an array that both sides have, whose memory it shares
_NUMPY_KINDS = "biufcSUMm"  # those whose bytes hold no pointers
# What a test may ask of an array without importing NumPy.
_OF_ARRAYS = "T all any astype dtype flatten item max mean min ndim reshape shape size sum tolist"


def _attributes(*names: str) -> Callable[[Any], Any]:
    return lambda value: [getattr(value, name) for name in names]


def _as_text(value: object) -> list[str]:
    return [str(value)]


def _called(kind: Any, *parts: Any) -> Any:
    return kind(*parts)


def _with_fold(kind: Any, fold: int, *parts: Any) -> Any:
    return kind(*parts, fold=fold)


def _traceback(kind: Any, line: int) -> Any:
    """Frames do not cross, so it gets one that leads nowhere."""
    return kind(None, (each for each in ()).gi_frame, 0, line)  # type: ignore[attr-defined, var-annotated]


def _dtype(name: str) -> Any:
    dtype = __import__("numpy").dtype(str(name))
    if dtype.kind not in _NUMPY_KINDS:
        raise TypeError(name)
    return dtype


def _from_bytes(dtype: Any, data: bytes) -> Any:
    return __import__("numpy").frombuffer(data, dtype)


def _field_mark(kind: type, name: str) -> Any:
    members: Any = vars(sys.modules["dataclasses"]).values()
    return {vars(each)["name"]: each for each in members if type(each) is kind}[name]


def _place_in_base(view: Any) -> list[Any]:
    start, first = (each.__array_interface__["data"][0] for each in (view.base, view))
    return [view.base, view.dtype.str, view.shape, first - start, view.strides]


def _view(_: object, base: Any, dtype: str, shape: Any, offset: int, strides: Any) -> Any:
    numpy = __import__("numpy")
    if type(base) is not numpy.ndarray or base.dtype.kind not in _NUMPY_KINDS:
        raise TypeError(base)
    return numpy.ndarray(shape, _dtype(dtype), numpy.ascontiguousarray(base), offset, strides)


# Immutable values, by type: their parts, and how to make one of the type and those parts.
VALUES: dict[str, tuple[Callable[[Any], Any], Callable[..., Any]]] = {
    "builtins.frozenset": (list, lambda _, *items: frozenset(items)),
    "builtins.complex": (_attributes("real", "imag"), _called),
    "builtins.range": (_attributes("start", "stop", "step"), _called),
    "builtins.slice": (_attributes("start", "stop", "step"), _called),
    "builtins.ellipsis": (_attributes(), _called),
    "builtins.NotImplementedType": (_attributes(), _called),
    "builtins.traceback": (_attributes("tb_lineno"), _traceback),
    "fractions.Fraction": (_attributes("numerator", "denominator"), _called),
    "decimal.Decimal": (_as_text, _called),
    "datetime.date": (_attributes(*_DATE), _called),
    "datetime.time": (_attributes("fold", *_TIME), _with_fold),
    "datetime.datetime": (_attributes("fold", *_DATE, *_TIME), _with_fold),
    "datetime.timedelta": (_attributes("days", "seconds", "microseconds"), _called),
    "datetime.timezone": (lambda zone: zone.__getinitargs__(), _called),
    "zoneinfo.ZoneInfo": (_attributes("key"), _called),
    "pathlib.PosixPath": (_as_text, _called),
    "pathlib.PurePosixPath": (_as_text, _called),
    "uuid.UUID": (_as_text, _called),
    "re.Pattern": (_attributes("pattern", "flags"), lambda _, *p: __import__("re").compile(*p)),
    # The marks by which `dataclasses.fields` knows a field.
    "dataclasses._MISSING_TYPE": (_attributes(), lambda _: sys.modules["dataclasses"].MISSING),
    "dataclasses._FIELD_BASE": (_attributes("name"), _field_mark),
    NUMPY_VIEW: (_place_in_base, _view),
    "numpy.generic": (
        lambda value: [value.dtype.str, value.tobytes()],
        lambda _, dtype, data: _from_bytes(_dtype(dtype), data)[0] if data else "",
    ),
}


class Container:
    """A mutable type. Each method gets the type, and uses only its code, never a subclass's."""

    by_identity = True  # whether an item has changed once it is another object

    def shape(self, value: Any) -> list[Any]:
        """What is fixed when it is made."""
        return []

    def new(self, base: Any, kind: Any, *shape: Any) -> Any:
        return base.__new__(kind)

    def items(self, base: Any, value: Any) -> list[Any]:
        return value[:] if type(value) is list else list(base.__iter__(value))

    def fill(self, base: Any, value: Any, items: list[Any]) -> None:
        base.clear(value)
        (base.update if base is set else base.extend)(value, items)


class _Deque(Container):
    def shape(self, value: Any) -> list[Any]:
        return [value.maxlen]

    def new(self, base: Any, kind: Any, *shape: Any) -> Any:
        base.__init__(value := base.__new__(kind), (), *shape)
        return value


class _Mapping(Container):
    def items(self, base: Any, value: Any) -> list[Any]:
        return list(chain.from_iterable(base.items(value)))

    def fill(self, base: Any, value: Any, items: list[Any]) -> None:
        base.clear(value)
        for at in range(0, len(items), 2):
            base.__setitem__(value, items[at], items[at + 1])


class _DefaultDict(_Mapping):
    def items(self, base: Any, value: Any) -> list[Any]:
        return [*super().items(base, value), base.default_factory.__get__(value)]

    def fill(self, base: Any, value: Any, items: list[Any]) -> None:
        super().fill(base, value, items[:-1])
        base.default_factory.__set__(value, items[-1])


class _Namespace(_Mapping):
    def items(self, base: Any, value: Any) -> list[Any]:
        return super().items(dict, vars(value))

    def fill(self, base: Any, value: Any, items: list[Any]) -> None:
        super().fill(dict, vars(value), items)


class _ByteArray(Container):
    by_identity = False

    def items(self, base: Any, value: Any) -> list[Any]:
        return [b"".join([value])]

    def fill(self, base: Any, value: Any, items: list[Any]) -> None:
        base.__setitem__(value, slice(None), items[0])


class _Array(Container):
    by_identity = False

    def shape(self, value: Any) -> list[Any]:
        return [value.typecode]

    def new(self, base: Any, kind: Any, *shape: Any) -> Any:
        return base(*shape[:1])

    def items(self, base: Any, value: Any) -> list[Any]:
        return [value.tobytes()]

    def fill(self, base: Any, value: Any, items: list[Any]) -> None:
        value[:] = base(value.typecode, items[0])


class _NumpyArray(_Array):
    def shape(self, value: Any) -> list[Any]:
        return [value.dtype.str, *value.shape]

    def new(self, base: Any, kind: Any, *shape: Any) -> Any:
        return __import__("numpy").zeros(shape[1:], _dtype(shape[0]))

    def fill(self, base: Any, value: Any, items: list[Any]) -> None:
        if value.flags.writeable:
            value[...] = _from_bytes(value.dtype, items[0]).reshape(value.shape)


# An object of a subclass of one of these, or of IMMUTABLE_BASES, has its data on both sides.
MUTABLE_BASES: dict[str, Container] = {
    "builtins.list": Container(),
    "builtins.set": Container(),
    "builtins.dict": _Mapping(),
    "builtins.bytearray": _ByteArray(),
    "collections.deque": _Deque(),
    "collections.Counter": _Mapping(),
    "collections.OrderedDict": _Mapping(),
    "collections.defaultdict": _DefaultDict(),
}
CONTAINERS: dict[str, Container] = {
    **MUTABLE_BASES,
    "types.SimpleNamespace": _Namespace(),
    "array.array": _Array(),
    "numpy.ndarray": _NumpyArray(),
}
IMMUTABLE_BASES: dict[type, Callable[[Any], Any]] = {
    int: int.__int__,
    float: float.__float__,
    str: str.__str__,
    bytes: lambda value: b"".join([value]),
    tuple: lambda value: tuple(tuple.__iter__(value)),
    frozenset: lambda value: frozenset(frozenset.__iter__(value)),
}
_UNNAMED = {each.__name__: each for each in vars(types).values() if isinstance(each, type)}
_UNNAMED.update({each.__name__: each for each in map(type, (None, ..., NotImplemented))})
_attributes_of_data: set[str] = set()
_data_bases: dict[int, tuple[Any, type]] = {}  # by a class's id, with the class to keep that
_names: dict[type, str] = {}
_classes: dict[str, type] = {}


def library_class(module: str, name: str) -> Any:
    """The class of that name in a module that is loaded here, or None."""
    holder = sys.modules.get(module)
    if type(holder) is not types.ModuleType or module in ("__main__", "solution"):
        return None
    # A test may have patched `datetime.date`, but not the extension module that it comes from.
    original = getattr(sys.modules.get(f"_{module}"), name, None)
    if type(original) is type and original.__module__ == module:
        return original
    found = vars(holder).get(name) or (_UNNAMED.get(name) if holder is builtins else None)
    return found if issubclass(type(found), type) else None


def class_named(name: str) -> Any:
    """For a key of one of the tables above."""
    if name not in _classes:
        module, own = name.split(".")[:2]
        _classes[name] = (__import__(module) and library_class(module, own)) or _UNNAMED[own]
    return _classes[name]


def name_of(kind: type) -> str:
    """A type's key in the tables above. Empty for a class that is no library's."""
    if kind not in _names:
        module, own = str(kind.__module__).partition(".")[0].lstrip("_"), kind.__name__
        _names[kind] = f"{module}.{own}" if library_class(module, own) is kind else ""
    return _names[kind]


def name_of_value(value: Any) -> str:
    """As `name_of` its type, unless this value holds something that cannot cross."""
    name = name_of(type(value))
    if name.startswith("numpy."):
        is_scalar = isinstance(value, sys.modules["numpy"].generic)
        if not (is_scalar or name == "numpy.ndarray") or value.dtype.kind not in _NUMPY_KINDS:
            return ""
        return "numpy.generic" if is_scalar else name
    zone = getattr(value, "tzinfo", None) if name.startswith("datetime.") else None
    return name if zone is None or name_of(type(zone)) in VALUES else ""


def is_attribute_of_data(name: str) -> bool:
    """Whether a test that expects a value of one of the types above could ask for it."""
    if not _attributes_of_data:
        standard = (
            x
            for x in (*VALUES, *CONTAINERS)
            if not x.startswith(("numpy", "dataclasses", "zoneinfo"))
        )
        _attributes_of_data.update(
            _OF_ARRAYS.split(), *map(dir, (*IMMUTABLE_BASES, *map(class_named, standard)))
        )
    return name in _attributes_of_data or hasattr(library_class("numpy", "ndarray"), name)


def data_base(kind: type) -> Any:
    """The built-in or standard class that holds an object's data, if it has one."""
    if id(kind) not in _data_bases:
        bases = type.__dict__["__mro__"].__get__(kind)
        _data_bases[id(kind)] = next(filter(_holds_data, bases), None), kind
    return _data_bases[id(kind)][0]


def _holds_data(kind: type) -> bool:
    is_exception = issubclass(kind, BaseException) and name_of(kind).startswith("builtins.")
    return is_exception or kind in IMMUTABLE_BASES or name_of(kind) in MUTABLE_BASES


def exists_on_both_sides(kind: type) -> bool:
    """Whether a library's class stands for itself on the other side, with no proxy."""
    if issubclass(kind, BaseException):
        # The submission must not raise what tells a test runner to skip a test.
        return not name_of(kind).startswith(("unittest.", "pytest.")) and bool(name_of(kind))
    in_a_table = name_of(kind) in VALUES or name_of(kind) in CONTAINERS
    return in_a_table or kind in (*IMMUTABLE_BASES, bool, type(None), object, type)


def exception_fields(error: BaseException) -> list[str]:
    """The names of an exception's data, such as `errno`, and of a library's own attributes."""
    kinds = (types.MemberDescriptorType, types.GetSetDescriptorType)
    base = data_base(type(error))
    names = [name for name in dir(base) if isinstance(getattr(base, name), kinds)]
    names += vars(error) if exists_on_both_sides(type(error)) else ()
    return [name for name in names if name[:1] != "_" and name not in ("args", "obj", "exceptions")]


def fill_exception(error: BaseException, items: list[Any]) -> None:
    base = data_base(type(error))
    for at in range(0, len(items), 2):
        if items[at] in EXCEPTION_LINKS or items[at][:1] != "_":
            try:  # noqa: SIM105 (importing contextlib would slow every run)
                base.__setattr__(error, items[at], items[at + 1])
            except AttributeError:  # it was set when the exception was made
                pass
