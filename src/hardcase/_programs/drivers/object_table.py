"""The objects that both sides of a link know, and their form in messages.

A value in a message is a scalar, a tuple of scalars, `[number]` for an object in the table, or
`{type: parts}` for other immutable data. With the values go three lists: the objects that are new,
the items of containers that are new or changed, and the numbers that the sender has no more use
for. As the lists are flat, data may be nested to any depth and may hold itself.
"""

from __future__ import annotations

import sys
import types
from operator import eq, is_

from hardcase._programs.drivers import crossing_types, proxies, set_order
from hardcase._programs.drivers.plain_calls import SCALARS, references

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

_USUAL: dict[type, str] = {list: "builtins.list", dict: "builtins.dict", set: "builtins.set"}
_WITH_A_NAN = ("math", "numpy")
_SHORT_LIVED = (types.MethodType, types.BuiltinMethodType, BaseException)
# PyPy leaves it to the other side to let go of things.
_ONLY_IN_A_TABLE = min((lambda table: references(table[0]))({0: []}), 9)


def _is_flat(items: Sequence[Any]) -> bool:
    """Whether they are scalars, and none is a NaN, which a container finds only by its identity."""
    kinds = set(map(type, items))
    return kinds <= SCALARS and (float not in kinds or all(map(eq, items, items)))


class ObjectTable:
    def __init__(self, is_test: bool) -> None:
        self.objects: dict[int, Any] = {}
        self.numbers: dict[int, int] = {}  # by id
        self.lent: set[int] = set()  # the ids of this side's objects of which the other has proxies
        # By number, a container's type and its items as both sides last had them.
        self.shared: dict[int, tuple[Any, Any, list[Any]]] = {}
        self.work = 0  # items compared or converted so far, a measure of the link's cost
        self.keeps_all = False
        self.frees_objects = False  # as soon as they are unused, since a `__del__` may show that
        self.is_sweep_due = False  # of the short-lived proxies
        self.on_forget: Callable[[int], object] = lambda _: None
        self._is_test = is_test
        self.next_number = int(is_test)  # each side has every other one
        self._proxy_classes: dict[int, type] = {}
        self._short_lived: list[int] = []
        self._sweep_at = 64
        self._new: list[Any] = []
        self._to_forget: list[int] | None = None
        self._to_fill: list[tuple[int, list[Any]]] = []

    def is_quiet(self) -> bool:
        """Whether `pack` would have nothing to tell of the shared containers."""
        return not any(
            self._changed(each) is not None or self._is_unused(each) for each in self.shared
        )

    def pack(self, values: Sequence[Any], with_changes: bool) -> list[Any]:
        """Return the values, and the three lists that go with them."""
        self._new, self._to_fill = [], []
        for number, (_, _, known) in self.shared.items() if with_changes else ():
            if (items := self._changed(number)) is not None:
                known[:] = items
                self._to_fill.append((number, known))
        items = known = []
        packed = [self._encode(each, True) for each in values]
        filled = []
        while self._to_fill:
            number, items = self._to_fill.pop()
            filled.append([number, encoded := self._encode_all(items)])
            # Other items' hashes may differ between the sides, or take a message to ask for.
            if issubclass(type(value := self.objects[number]), set) and {list, dict}.isdisjoint(
                map(type, encoded)
            ):
                filled[-1] += set_order.layout_of(value)
        items = encoded = value = []
        return [packed, self._new, filled, self._unused() if with_changes else []]

    def unpack(
        self, values: list[Any], new: list[Any], filled: list[Any], unused: list[int], screen: Any
    ) -> list[Any]:
        """The inverse of `pack`. `screen(proxy, is_nested)` may put another in a proxy's place."""
        # A key's hash may take another message meanwhile, which must not end this one's objects.
        is_outermost, self._to_forget = self._to_forget is None, self._to_forget or []
        self._to_forget += unused
        for number, *entry in new:
            if number in self.objects or number % 2 == self._is_test:
                raise ValueError(number)
            self._add(number, self._make(number, screen, *entry))
        self.work += 30 * len(new)
        for number, items, *layout in filled:
            self._fill(number, items, screen, layout)
        unpacked = [self.decode(each, screen, False) for each in values]
        if is_outermost:
            for number in self._to_forget:
                self._forget(number)
            self._to_forget = None
        return unpacked

    def adopt(self, first_number: int, containers: list[Any], items: list[Any]) -> None:
        """Number what a plain call has lent, with the items that `plain_calls.borrow` gave."""
        for at, value in enumerate(containers):
            number, kind, known = first_number + 2 * at, type(value), items[at]
            if kind is dict:
                known[::2], known[1::2] = known[: len(known) // 2], known[len(known) // 2 :]
            self._add(number, value)
            container = crossing_types.CONTAINERS.get(_USUAL.get(kind, ""))
            self.shared[number] = kind, container, known if container else []
        self.next_number += 2 * len(containers) * self._is_test
        self.work += 30 * len(containers)

    def _changed(self, number: int) -> list[Any] | None:
        """A container's items, if they are not those that the other side has."""
        base, container, known = self.shared[number]
        if not container:
            return None
        items: list[Any] = container.items(base, self.objects[number])
        self.work += 8 + len(items) // 4
        same = len(items) == len(known) and all(map(is_, items, known))
        return None if same or (not container.by_identity and items == known) else items

    def _is_unused(self, number: int) -> bool:
        is_held = (
            self.keeps_all or number not in self.objects or id(self.objects[number]) in self.lent
        )
        return not is_held and references(self.objects[number]) <= _ONLY_IN_A_TABLE

    def _add(self, number: int, value: object) -> None:
        self.objects[number] = value
        self.numbers.setdefault(id(value), number)

    def _forget(self, number: int) -> None:
        identity = id(self.objects.pop(number))
        self.shared.pop(number, None)
        self.numbers.pop(identity, None)
        self.lent.discard(identity)
        self.on_forget(identity)

    def _unused(self) -> list[int]:
        """Forget the containers and short-lived proxies to which nothing here refers any more."""
        sweeps, self.is_sweep_due = self.is_sweep_due, self.frees_objects
        unused = []
        for number in [*self.shared, *self._short_lived * sweeps]:
            if self._is_unused(number):
                self._forget(number)
                unused.append(number)
        if sweeps:
            self._short_lived = [each for each in self._short_lived if each in self.objects]
            self._sweep_at = 2 * len(self._short_lived) + 64
        return unused

    def _encode_all(self, items: Sequence[Any]) -> Sequence[Any]:
        self.work += len(items)
        return items if _is_flat(items) else [self._encode(each) for each in items]

    def _encode(self, value: Any, is_outermost: bool = False) -> Any:
        kind = type(value)
        if kind in SCALARS and (kind is not float or value == value):
            return value
        if id(value) in self.numbers:
            return [self.numbers[id(value)]]
        self.work += 30
        if kind is proxies.ProxyClass:
            return self._encode(proxies.stood_in_for(value))
        if kind is float:
            owners = [x for x in _WITH_A_NAN if value is getattr(sys.modules.get(x), "nan", None)]
            self.shared[number := self._announce(value, "nan", owners)] = float, None, []
            return [number]
        if kind is tuple:
            return value if not is_outermost and _is_flat(value) else self._new_tuple(value)
        name = _USUAL.get(kind) or (
            "" if issubclass(kind, type) else crossing_types.name_of_value(value)
        )
        if (
            name == "numpy.ndarray"
            and id(value.base) in self.numbers
            and value.base.flags.c_contiguous
        ):
            name = crossing_types.NUMPY_VIEW
        if name in crossing_types.VALUES:
            return {name: self._encode_all(crossing_types.VALUES[name][0](value))}
        if container := crossing_types.CONTAINERS.get(name):
            number = self._announce(value, "container", name, container.shape(value))
            self._share(number, kind, container)
            return [number]
        self.lent.add(id(value))
        if issubclass(kind, type):
            bases = self._encode_all(value.__bases__)
            return [self._announce(value, "class", bases, proxies.describe_class(value))]
        return [self._new_object(value)]

    def _announce(self, value: object, *entry: Any) -> int:
        number = self.next_number
        self.next_number += 2
        self._add(number, value)
        self._new.append([number, *entry])
        return number

    def _share(self, number: int, base: Any, container: Any) -> None:
        items = container.items(base, self.objects[number])
        self.shared[number] = base, container, items
        self._to_fill.append((number, items))

    def _new_tuple(self, value: tuple[Any, ...]) -> list[int]:
        """A tuple can only be made after the tuples within it, however deep they go."""
        waiting = [value]
        while waiting:
            inner = [
                each
                for each in waiting[-1]
                if type(each) is tuple and id(each) not in self.numbers and not _is_flat(each)
            ]
            if inner:
                waiting += inner
            elif id(latest := waiting.pop()) not in self.numbers:
                number = self._announce(latest, "tuple", self._encode_all(latest))
                self.shared[number] = tuple, None, []
        return [self.numbers[id(value)]]

    def _new_object(self, value: Any) -> int:
        kind, base = self._encode(type(value)), crossing_types.data_base(type(value))
        container = base and crossing_types.MUTABLE_BASES.get(crossing_types.name_of(base))
        if isinstance(base, type) and issubclass(base, BaseException):
            is_group = base.__name__.endswith("ExceptionGroup")  # which needs them as it is made
            given = (value.message, value.exceptions) if is_group else value.args
            number = self._announce(value, "object", kind, self._encode_all(given))
            # An exception that the test was handling could hold an expected value.
            links = () if self._is_test else crossing_types.EXCEPTION_LINKS
            found = (
                (name, getattr(value, name, None))
                for name in (*crossing_types.exception_fields(value), *links)
            )
            self._to_fill.append(
                (number, [x for pair in found if pair[1] is not None for x in pair])
            )
            return number
        parts = container.shape(value) if container else []
        if base in crossing_types.IMMUTABLE_BASES:
            parts = [self._encode(crossing_types.IMMUTABLE_BASES[base](value))]
        enum = sys.modules.get("enum")
        member = [value._name_] if enum and issubclass(type(value), enum.Enum) else []
        number = self._announce(value, "object", kind, parts, *member)
        if container:
            self._share(number, base, container)
        return number

    def _decode_all(self, items: list[Any], screen: Any) -> list[Any]:
        self.work += len(items)
        if _is_flat(items):
            return items
        return [self.decode(each, screen, True) for each in items]

    def decode(self, value: Any, screen: Any, is_nested: bool) -> Any:
        if type(value) is list:
            found = self.objects[value[0]]
            return screen(found, is_nested) if screen and proxies.is_proxy(found) else found
        if type(value) is not dict:
            return value
        ((name, parts),) = value.items()
        self.work += 10
        make = crossing_types.VALUES[name][1]
        return make(crossing_types.class_named(name), *self._decode_all(parts, screen))

    def _make(
        self, number: int, screen: Any, entry: str, first: Any, second: Any = (), member: Any = None
    ) -> Any:
        if entry == "tuple":
            self.shared[number] = tuple, None, []
            return tuple(self._decode_all(first, screen))
        if entry == "nan":
            self.shared[number] = float, None, []
            return __import__(first[0]).nan if first and first[0] in _WITH_A_NAN else float("nan")
        if entry == "container":
            container, kind = crossing_types.CONTAINERS[first], crossing_types.class_named(first)
            self.shared[number] = kind, container, []
            return container.new(kind, kind, *second)
        if entry == "class":
            return self._make_class(number, first, second)
        kind = self._proxy_classes.get(first[0]) or self.objects[first[0]]
        if member and (own := proxies.own_member(kind, member)) is not None:
            return own
        if not (proxies.is_proxy(kind) or issubclass(kind, BaseException)):
            kind = proxies.stand_in_for(kind)
        base, parts = crossing_types.data_base(kind), self._decode_all(second, screen)
        if mutable := base and crossing_types.MUTABLE_BASES.get(crossing_types.name_of(base)):
            self.shared[number] = base, mutable, []
            return mutable.new(base, kind, *parts)
        made = (base or object).__new__(kind, *parts)
        if issubclass(kind, BaseException):
            BaseException.args.__set__(made, parts)  # type: ignore[attr-defined]
        if isinstance(made, _SHORT_LIVED) or self.frees_objects:
            self._short_lived.append(number)
            self.is_sweep_due = self.frees_objects or len(self._short_lived) > self._sweep_at
        return made

    def _make_class(self, number: int, bases: list[Any], description: list[Any]) -> Any:
        here = crossing_types.library_class(*description[:2])
        if here is not None and crossing_types.exists_on_both_sides(here):
            return here
        own = [self._proxy_classes.get(each) or self.objects[each] for (each,) in bases]
        own = [each for each in own if proxies.is_proxy(each) or crossing_types.data_base(each)]
        if not all(proxies.is_proxy(x) or crossing_types.exists_on_both_sides(x) for x in own):
            raise TypeError(own)
        kind = self._proxy_classes[number] = proxies.proxy_class(own, description, here)
        self.numbers[id(kind)] = number
        return kind if self._is_test or here is None else here

    def _fill(self, number: int, encoded: Any, screen: Any, layout: list[Any]) -> None:
        value = self.objects[number]
        if number not in self.shared:
            if id(value) in self.lent or not isinstance(value, BaseException):
                raise TypeError(number)
            return crossing_types.fill_exception(value, self._decode_all(encoded, None))
        base, container, known = self.shared[number]
        if screen and known:  # what was in it already is no news
            held, screen_new = set(map(id, known)), screen
            screen = lambda each, _: each if id(each) in held else screen_new(each, True)  # noqa: E731
        if layout:
            set_order.rearrange(value, encoded, *layout)
        else:
            container.fill(base, value, self._decode_all(encoded, screen))
        known[:] = container.items(base, value)
        return None
