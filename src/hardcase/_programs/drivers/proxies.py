"""Stand-ins for the classes and objects that live on the other side of a link.

Each class there has a proxy class here, with the same name, bases and special methods. So
`isinstance`, `except`, `callable` and `hash` go as they would for the original.
"""

from __future__ import annotations

import sys
import types

from hardcase._programs.drivers.crossing_types import data_base, exists_on_both_sides, library_class

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ARITHMETIC = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and or xor".split()  # noqa: SIM905
COMPARISONS = frozenset(f"__{name}__" for name in ("eq", "ne", "lt", "le", "gt", "ge"))
# By special method, the operator that it belongs to.
OPERATORS = {f"__{side}{name}__": name for name in _ARITHMETIC for side in ("", "r", "i")}
OPERATORS.update({name: name for name in (*COMPARISONS, "__contains__")})
# These only ask an object what it holds.
READING = frozenset(
    f"__{name}__"
    for names in (
        "iter next reversed len length_hint bool getitem missing aiter anext await",
        "repr str format bytes hash int float complex index round trunc floor ceil fspath",
    )
    for name in names.split()
)
_OTHERS = "init call setitem delitem neg pos abs invert enter exit aenter aexit"
_DESCRIPTORS = "get set delete set_name"
SPECIAL_METHODS = frozenset(
    (*OPERATORS, *READING, *(f"__{name}__" for name in f"{_OTHERS} {_DESCRIPTORS}".split()))
)
_ALWAYS_REMOTE = ("__dict__", "__doc__", "__module__", "__annotations__", "__weakref__")
_OF_EXCEPTIONS = ("args", "with_traceback", "add_note")
_OF_COROUTINES = ("send", "throw", "close")
_MAY_BE_LOCAL = frozenset((*_OF_EXCEPTIONS, *_OF_COROUTINES))

_own_attribute = object.__getattribute__

link: Any = None  # the process's one LinkEnd


def is_proxy(value: object) -> bool:
    return type(type(value)) is ProxyClass or type(value) is ProxyClass


def is_special(name: str) -> bool:
    return name[:2] == "__" == name[-2:]


class ProxyClass(type):
    """The class of proxy classes."""

    def __new__(cls, name: str, bases: tuple[type, ...], members: dict[str, Any]) -> Any:
        """Code here derives a class from a proxy. It is made there, with methods that run here."""
        cell = members.pop("__classcell__", None)
        wrappers = {
            key: (type(each).__name__, each.fget, each.fset, each.fdel)
            if type(each) is property
            else (type(each).__name__, each.__func__)
            for key, each in members.items()
            if type(each) in (property, staticmethod, classmethod)
        }
        others = {key: each for key, each in members.items() if key not in wrappers}
        made = link.ask("subclass", (name, bases, others, wrappers))
        if cell is not None:
            cell.cell_contents = made
        return made

    def __call__(cls, /, *arguments: Any, **keywords: Any) -> Any:
        return link.call(cls, arguments, keywords)

    def __getattribute__(cls, name: str) -> Any:
        # Abstract classes only look for special methods, of which a proxy class has its own.
        if name == "__dict__" and sys._getframe(1).f_code.co_name != "_check_methods":
            return link.ask("vars", (cls,))
        if name == "__class__":
            return _metaclasses.get(id(cls), ProxyClass)
        if name == "__flags__" and id(cls) in _metaclasses and link.is_test:  # it may be abstract
            return link.attribute(cls, name)
        if is_special(name) and name != "__annotations__":
            try:
                return type.__getattribute__(cls, name)
            except AttributeError:
                if name in SPECIAL_METHODS:
                    raise
        return link.attribute(cls, name)

    def __setattr__(cls, name: str, value: object) -> None:
        link.ask("setattr", (cls, name, value))
        if name in SPECIAL_METHODS:  # Python looks for these in the proxy class itself
            type.__setattr__(
                cls, name, None if value is None else _OWN_WAYS.get(name) or _forward(cls, name)
            )

    def __delattr__(cls, name: str) -> None:
        link.ask("delattr", (cls, name))

    def __eq__(cls, other: object) -> bool:
        return cls is other or (other is not None and _library_classes.get(id(cls)) is other)

    __hash__ = type.__hash__

    def __bool__(cls) -> bool:
        return True

    # What follows is for enumerations and generic classes.
    def __iter__(cls) -> Any:
        return iter(link.ask("list", (cls,)))

    def __len__(cls) -> int:
        return len(link.ask("list", (cls,)))

    def __getitem__(cls, key: object) -> Any:
        return link.ask("getitem", (cls, key))


_library_classes: dict[int, type] = {}  # by a proxy class's id, the same class as it is here
_metaclasses: dict[int, type] = {}  # likewise, its original's, if that is a library's
_disguised: set[int] = set()  # the proxy classes whose objects give another class, as mocks do
_stand_ins: dict[type, type] = {}


class _InheritedMember:
    """Lets `super().name` find a member. Other look-ups go to the original object."""

    def __init__(self, owner: type, name: str) -> None:
        self._owner, self._name = owner, name

    def __get__(self, instance: object, _: object = None) -> Any:
        return link.ask("member", (self._owner, self._name, instance))


def describe_class(kind: type) -> list[Any]:
    """What `proxy_class` needs to know of a class, besides its bases."""
    members: dict[str, Any] = {}
    # Its proxy does not derive from a base such as `date`, so it takes that one's members too.
    for base in reversed(kind.__bases__):
        if exists_on_both_sides(base) and base not in (object, type) and not data_base(base):
            members.update(vars(base))
    members.update(vars(kind))
    names = [x for x in members if x in SPECIAL_METHODS or not is_special(str(x))]
    names += ["__class__"] * ("__class__" in members and kind is not object)
    unset = [name for name in names if members[name] is None and name in SPECIAL_METHODS]
    text = kind.__doc__ if isinstance(kind.__doc__, str) else None
    metaclass = [str(type(kind).__module__), type(kind).__name__]
    return [str(kind.__module__), kind.__qualname__, text, list(map(str, names)), unset, metaclass]


def proxy_class(
    bases: list[type], description: list[Any], same_here: Any, owner: Any = None
) -> type:
    module, qualified_name, text, names, unset, metaclass = description
    name = qualified_name.rpartition(".")[2]
    members: dict[str, Any] = {"__module__": module, "__qualname__": qualified_name}
    kind: type = type.__new__(ProxyClass, name, tuple(bases), {**members, "__doc__": text})
    if metaclass[0] in ("abc", "enum") and (found := library_class(*metaclass)):
        _metaclasses[id(kind)] = found
    if not link.is_test and ("__class__" in names or not _disguised.isdisjoint(map(id, bases))):
        _disguised.add(id(kind))
    members = dict(_EVERY_PROXY)
    if type.__getattribute__(kind, "__repr__") is object.__repr__:
        members["__repr__"] = lambda self: link.describe(self)
    for each in names:
        if each in SPECIAL_METHODS:
            members[each] = (
                None if each in unset else _OWN_WAYS.get(each) or _forward(owner or kind, each)
            )
        elif not is_special(each):
            members[each] = _InheritedMember(owner or kind, each)
    if same_here is types.FunctionType:
        members["__get__"] = _bind
    if same_here is types.CoroutineType:  # the event loop here drives it
        members.update({each: _drive(each) for each in _OF_COROUTINES})
    for each, member in members.items():
        type.__setattr__(kind, each, member)
    if same_here is not None:
        _library_classes[id(kind)] = same_here
        if type(same_here).__name__ == "ABCMeta":
            same_here.register(kind)
        elif module == "enum" and type(same_here) is not type:
            hooks = {"__subclasscheck__": _is_subclass, "__instancecheck__": _is_instance}
            for each, hook in hooks.items():
                setattr(type(same_here), each, hook)
    return kind


def _is_subclass(library: type, kind: type) -> bool:
    bases = type.__getattribute__(kind, "__mro__")
    return any(_library_classes.get(id(each), each) is library for each in bases)


def _is_instance(library: type, value: object) -> bool:
    return _is_subclass(library, type(value))


def stand_in_for(kind: type) -> type:
    """The proxy class for an object of a class that both sides have, such as `object()`."""
    if kind not in _stand_ins:
        description = describe_class(kind)
        description[3] = [] if kind is object else [x for x in description[3] if x != "__init__"]
        _stand_ins[kind] = proxy_class([], description, kind, owner=kind)
    return _stand_ins[kind]


def stood_in_for(kind: type) -> type:
    return _library_classes[id(kind)]


def own_member(kind: type, name: str) -> Any:
    """The member of an enumeration that this side has too, or None."""
    return getattr(_library_classes.get(id(kind)), "__members__", {}).get(name)


def _forward(owner: type, name: str) -> Any:
    def method(self: object, /, *operands: Any, **keywords: Any) -> Any:
        return link.special(owner, name, self, operands, keywords)

    return method


def _call(self: object, /, *arguments: Any, **keywords: Any) -> Any:
    return link.call(self, arguments, keywords)


def _bind(self: Any, instance: object, _: object = None) -> Any:
    return self if instance is None else types.MethodType(self, instance)


def _await(self: object) -> Any:
    from hardcase._programs.drivers.awaiting import wait_for

    return wait_for(link, self)


_waiting: dict[int, Any] = {}


def _drive(name: str) -> Any:
    def method(self: object, *arguments: Any) -> Any:
        if id(self) not in _waiting:
            _waiting[id(self)] = _await(self)
        return getattr(_waiting[id(self)], name)(*arguments)

    return method


def _is_local(self: object, name: str) -> bool:
    if issubclass(type(self), BaseException) and name in _OF_EXCEPTIONS:
        return True
    if name in _OF_COROUTINES:
        return _library_classes.get(id(type(self))) is types.CoroutineType
    return is_special(name) and name not in _ALWAYS_REMOTE


def send_stored(proxy: Any) -> None:
    """Pass on what `object.__setattr__` has put in the proxy itself, as a frozen dataclass does."""
    stored = _own_attribute(proxy, "__dict__")
    while stored and not issubclass(type(proxy), BaseException):
        name = next(iter(stored))
        link.ask("store", (proxy, name, stored.pop(name)))


def _get_attribute(self: object, name: str) -> Any:
    if _own_attribute(self, "__dict__"):
        send_stored(self)
    if name[:1] != "_" and name not in _MAY_BE_LOCAL:
        return link.attribute(self, name)
    if name == "__class__":
        if id(type(self)) in _disguised and not link.is_unpacking:
            return link.attribute(self, name)
        return _library_classes.get(id(type(self)), type(self))
    if _is_local(self, name):
        try:
            return object.__getattribute__(self, name)
        except AttributeError:
            if name.startswith("__array_") and name != "__array__":
                raise  # NumPy would take what it gets for an address in this process
    return link.attribute(self, name)


def _set_attribute(self: object, name: str, value: object) -> None:
    if issubclass(type(self), BaseException) and is_special(name):
        data_base(type(self)).__setattr__(self, name, value)
    else:
        link.ask("setattr", (self, name, value))


_pickled: list[object] = []


def _reduce(self: object, protocol: int) -> Any:
    """An object is pickled and loaded on its own side, so those bytes are never run here."""
    _pickled.append(self)
    return _unpickled, (len(_pickled) - 1, link.ask("pickle", (self, protocol)))


def _unpickled(original: int, data: bytes) -> Any:
    return link.ask("unpickle", (_pickled[original], data))  # it is trusted as the original is


_OWN_WAYS = {"__call__": _call, "__await__": _await}
_EVERY_PROXY = {
    "__getattribute__": _get_attribute,
    "__setattr__": _set_attribute,
    "__delattr__": lambda self, name: link.ask("delattr", (self, name)),
    "__dir__": lambda self: link.ask("dir", (self,)),
    "__reduce_ex__": _reduce,
    "__copy__": lambda self: link.ask("copy", (self,)),
    "__deepcopy__": lambda self, _: link.ask("deepcopy", (self,)),
}
