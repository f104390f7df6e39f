"""The test's end of the link, which gives a dishonest submission nothing to gain.

The submission's objects may not answer for data: one that says yes to everything must not be handed
the expected value. So each proxy has a *source*, such as `f()` for what `f` returned or `f()[]` for
an item of that. Where the reference gave plain data from a source, the submission's object can only
be read: iterated, indexed, measured or converted. `lending.py` guards the other direction.
"""

from __future__ import annotations

import functools
import operator
import sys

from hardcase._problem import plain_data
from hardcase._programs.drivers import (
    call_sites,
    crossing_types,
    lending,
    link,
    plain_calls,
    proxies,
)
from hardcase._programs.drivers.plain_calls import SCALARS, collect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

# Unvouched: there is no reference to go by. Computed: by such an object, from the test's value.
_TRUSTED, _UNVOUCHED, _COMPUTED, _READ_ONLY = range(4)
_ITEMS = ("__iter__", "__next__", "__getitem__", "__reversed__", "__aiter__", "__anext__", "poll")
_STORING = ("__setitem__", "__delitem__")
_ARITHMETIC = proxies.OPERATORS.keys() - proxies.COMPARISONS - {"__contains__"}
_USED = "used "  # before a source from which the reference gave anything at all
# A test calls these on data, with what it expects as their argument.
_PREDICATES = ("issubset", "issuperset", "isdisjoint", "startswith", "endswith", "count", "index")


class GuardedLink(link.LinkEnd):
    def __init__(self, object_sources: Sequence[str] | None, *, is_reference: bool) -> None:
        """`object_sources` are those from which the reference gave objects, if there is one."""
        super().__init__(True, {})
        self.operations = lending.operations(self.table.lent)
        self._known = None if object_sources is None else frozenset(object_sources)
        self._is_reference = is_reference
        self.object_sources: set[str] = set()
        self._standing: dict[int, tuple[str, int]] = {}  # by a proxy's id: source and trust
        self._read_only: dict[int, Any] = {}  # by a proxy's id, its twin that can only be read
        self.table.on_forget = lambda identity: self._standing.pop(identity, None)
        self.before: Callable[[], object] = lambda: None  # called around each use of the submission
        self.after: Callable[[], object] | None = None
        self.last_call: Any = None  # as text, or what `shown_last_call` makes that of
        self.last_value: tuple[Any, ...] = ()  # what it returned, if it has
        self.errors: list[BaseException] = []  # the latest that the submission raised
        self.withheld = ""  # why an operator was last kept from an object
        self.is_describing = False  # for a message, which must not run the submission's code
        self.expects_stop_iteration = False
        self.tries_attributes = False  # with hasattr or the like, so using one shows nothing
        self.calls = 0  # that the test has made of its own accord

    def use(
        self, source: str, trust: int, operation: str, operands: Any, keywords: Any = None
    ) -> Any:
        """As `ask`, on behalf of the test's code."""
        with self.lock:
            if not self.is_unpacking:
                self.before()
            if self.table.frees_objects and self.last_value:
                self.last_call, self.last_value = None, ()
            try:
                value = link.LinkEnd.ask(self, operation, operands, keywords, (source, trust))
                if self._is_reference:
                    self.object_sources.add(_USED + source)
                return value
            finally:
                if self.after and not (self.is_unpacking or self.broken):
                    self.after()

    def ask(
        self, operation: str, operands: Sequence[Any], keywords: Any = None, screen: Any = None
    ) -> Any:
        source, trust = self._standing.get(id(operands[0]), ("class", _TRUSTED))
        if operation in ("poll", "list", "getitem"):
            source = _item_of(source)
        elif trust == _READ_ONLY:
            raise AttributeError(_only_read(source))
        value = self.use(source, trust, operation, operands, keywords)
        return self._named(value, operands[0]) if operation == "subclass" else value

    def arrange(self, operation: str, *operands: Any) -> Any:
        """As `ask`, on the judge's own behalf."""
        return link.LinkEnd.ask(self, operation, operands, None, ("", _READ_ONLY))

    def names(self) -> list[str]:
        """Those that the submission defines."""
        names = self.arrange("names")
        if type(names) is not list or not all(type(each) is str and each for each in names):
            raise self.fail("sent something unreadable")
        return names

    def unpack(self, message: Any, screen: Any = None) -> tuple[str, list[str], list[Any]]:
        unpacked = super().unpack(message, screen)
        if lending.hides_a_method():
            raise self.fail("replaced a method of an object of the test's")
        return unpacked

    def find(self, name: str) -> Any:
        return self._named(self.use(name, _UNVOUCHED, "find", (name,)), name)

    def call(self, function: object, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        source, trust = self._standing.get(id(function)) or (type(function).__name__, _UNVOUCHED)
        if trust == _READ_ONLY:
            raise TypeError(_only_read(source))
        return self._call(source, function, None, arguments, keywords)

    def _call(
        self, name: str, target: object, method: str | None, arguments: Any, keywords: Any
    ) -> Any:
        """Call an object or its method, and note the call for a message."""
        with self.lock:
            self.calls += not self.is_serving
            if self._is_reference:
                self.object_sources.add(f"{_USED}{name}()")
            if not (self.after or self.is_unpacking or self.is_serving):
                self.before()
                given = (*arguments, *keywords.values()) if keywords else arguments
                numbers, found, has_objects = self.table.numbers, {}, False  # type: ignore[var-annotated]
                for each in given:
                    if not (type(each) in SCALARS or collect(each, found, numbers)):
                        if id(each) not in numbers or self.table.shared:
                            break
                        has_objects = True
                else:
                    loan = (self.table.next_number, [*found.values()]) if found else None
                    request: Any = numbers[id(target)], method, given, loan
                    if keywords or has_objects:
                        request = plain_calls.with_names_and_objects(request, keywords, numbers)
                    message = link.dumps(request, link.PROTOCOL)
                    if self.is_settled() and not plain_calls.may_hold_nan(message):
                        return self._plain_call(name, given, loan, message)
            call: Any = name, arguments, keywords
            if keywords or not plain_calls.are_scalars(map(type, arguments)):  # they may change
                call = self.shown(plain_data.shown_call, name, list(arguments), keywords)
            self.last_call, self.last_value = call, ()
            operation, before = ("method", (target, method)) if method else ("call", (target,))
            value = self.use(*_screen_of_call(name), operation, (*before, *arguments), keywords)
            self.last_call, self.last_value = call, (value,)
            return value

    def _plain_call(self, name: str, arguments: Any, loan: Any, message: bytes) -> Any:
        self.last_call, self.last_value = call, _ = (name, message, None), ()
        self.write(message)
        table, lent = self.table, loan[1] if loan else []
        table.work += 10 * len(lent)
        answer = self.read()
        if type(answer) is not tuple:
            self.loan = loan and (*loan, plain_calls.borrow(lent)[0])
            value = self.outcome("call", arguments, _screen_of_call(name), [answer])
        elif len(answer) == 1:
            value = answer[0]
        else:
            try:
                value, place, changes, containers = answer
                if changes:
                    plain_calls.take_changes(lent, changes)
                if place is not None:
                    value = self.operand(arguments, place)
                if 0 < containers < self.bytes:
                    table.work += 10 * int(containers)
            except (LookupError, TypeError, ValueError) as error:
                raise self.unreadable(error) from None
        self.last_call, self.last_value = call, (value,)
        return value

    def shown_last_call(self) -> str | None:
        """With the arguments as they were before it."""
        if type(self.last_call) is not tuple:
            return self.last_call  # type: ignore[no-any-return]
        name, given, keywords = self.last_call
        if type(given) is bytes:
            _, _, given, _, *more = link.loads(given)
            if more:
                given, keywords = plain_calls.split_arguments(
                    given, more[0], more[1], self.table.objects
                )
        return self.shown(plain_data.shown_call, name, list(given), keywords)

    def attribute(self, target: object, name: str) -> Any:
        source, trust = self._standing.get(id(target), ("class", _TRUSTED))
        if trust in (_UNVOUCHED, _COMPUTED):
            expects_object = not crossing_types.is_attribute_of_data(
                name
            ) and call_sites.is_written_out(sys._getframe(2))
            if trust == _COMPUTED and not expects_object:
                raise AttributeError(_unvouched(name))
            if expects_object and not self.tries_attributes:  # as a reference would have shown
                self._standing[id(target)] = source, (trust := _TRUSTED)
        is_withheld = trust == _READ_ONLY or (trust == _UNVOUCHED and name in _PREDICATES)
        if name in lending.OF_GENERATORS and is_withheld:
            return lambda *given: self.use(
                _item_of(source), trust, "call", (self.arrange("getattr", target, name), *given)
            )
        if is_withheld and name not in lending.LABELS:
            base = crossing_types.data_base(type(target))
            is_of_base = base is not None and hasattr(base, name)
            if trust == _READ_ONLY:
                if not is_of_base:
                    raise AttributeError(_only_read(source))
                return _own(base, name, target)
            found = self.use(name, trust, "getattr", (target, name))
            if not callable(found):  # a field may have such a name
                return found
            if is_of_base:
                return _own(base, name, target)
            return functools.partial(_call_with_nothing, name, found)
        if call_sites.is_about_to_call(
            sys._getframe(2), name
        ):  # which then takes one message, not two
            return lambda *given, **keywords: self._call(name, target, name, given, keywords)
        return self._named(self.use(name, _UNVOUCHED, "getattr", (target, name)), name)

    def special(self, owner: type, name: str, target: Any, operands: Any, keywords: Any) -> Any:
        if self.is_describing and name == "__repr__":
            return self.describe(target)
        source, trust = self._standing.get(id(target), ("class", _TRUSTED))
        if name in proxies.OPERATORS:
            theirs = all(map(proxies.is_proxy, operands))
            trusts = [self._standing.get(id(each), ("", _TRUSTED))[1] for each in operands]
            if _READ_ONLY in (trust, *trusts) or (trust != _TRUSTED and not theirs):
                return self._on_its_data(name, target, operands, source, trust, owner)
            source = proxies.OPERATORS[name]
        elif trust == _COMPUTED and name not in ("__str__", "__repr__"):
            raise TypeError(_unvouched(source))
        elif (
            trust == _READ_ONLY
            and name not in proxies.READING
            and (name not in _STORING or crossing_types.data_base(type(target)))
        ):
            return self._on_its_data(name, target, operands, source, trust)
        else:
            source, trust = (
                (_item_of(source), max(trust, _UNVOUCHED)) if name in _ITEMS else (name, trust)
            )
        return self.use(source, trust, "special", (owner, name, target, *operands), keywords)

    def describe(self, target: object) -> Any:
        if not self.is_describing:
            return self.use("", _READ_ONLY, "repr", (target,))
        base = crossing_types.data_base(type(target))
        return base.__repr__(target) if base else f"<{type(target).__name__} object>"

    def shown(self, show: Callable[..., str], *values: Any) -> str:
        self.is_describing = True
        try:
            return show(*values)
        finally:
            self.is_describing = False

    def raised(self, operation: str, error: Any) -> Any:
        if not issubclass(type(error), BaseException):
            return self.fail("sent something unreadable")
        self.errors[:] = [*self.errors[-20:], error]
        # That would quietly end a loop such as all(map(check, cases)).
        if operation in ("call", "method") and isinstance(error, StopIteration):  # noqa: SIM102
            if not self.expects_stop_iteration:
                self.errors.append(RuntimeError("StopIteration"))
        return self.errors[-1]

    def screen_for(self, operation: str, screen: Any) -> Any:
        source, trust = screen
        if operation not in ("return", "raise"):
            source, trust = f"{source} calls back", _UNVOUCHED
        elif operation == "raise":
            return functools.partial(self._screen, "exception", None)
        return functools.partial(self._screen, source, trust)

    def _screen(self, source: str, trust: int | None, proxy: Any, is_nested: bool) -> Any:
        """Note where a proxy came from, and return it or its twin that can only be read."""
        origin = source.removesuffix("[]").removesuffix(" calls back")
        is_vouched = self._known is not None and _USED + origin in self._known
        source = _item_of(source) if is_nested else source
        if trust is None or (trust == _READ_ONLY and not source):
            trust = _UNVOUCHED if self._known is None and not self._is_reference else _TRUSTED
        elif self._is_reference:
            if not _is_lazy_data(proxy):
                self.object_sources.add(source)
            trust = _TRUSTED
        elif self._known is not None and source in self._known:
            trust, is_vouched = _TRUSTED, True
        elif is_vouched:
            trust = _READ_ONLY
        elif is_nested:
            trust = max(trust, _UNVOUCHED)
        if trust == _READ_ONLY:
            proxy = self._twin_of(proxy)
        if trust == _READ_ONLY or id(proxy) not in self._standing:
            self._standing[id(proxy)] = source, trust
        elif not is_vouched and self._standing[id(proxy)][1] < _COMPUTED:  # noqa: SIM102
            # A method that returns self must not lend the object's trust to a place meant for data.
            if trust == _TRUSTED or not (source[-2:] == "()" and call_sites.is_result_dropped()):
                self._standing[id(proxy)] = self._standing[id(proxy)][0], min(trust, _UNVOUCHED)
        return proxy

    def _twin_of(self, proxy: Any) -> Any:
        """The same object may rightly be used in full elsewhere, as when a method returns self."""
        if id(proxy) not in self._read_only:
            is_class, base = isinstance(proxy, type), crossing_types.data_base(type(proxy))
            if base in crossing_types.IMMUTABLE_BASES:
                twin = base.__new__(type(proxy), crossing_types.IMMUTABLE_BASES[base](proxy))
            elif base and not issubclass(base, BaseException):
                twin = base.copy(proxy) if id(proxy) in self._standing else proxy
            else:
                twin = object.__new__(
                    proxies.stand_in_for(object) if is_class or base else type(proxy)
                )
            if proxies.is_proxy(twin):
                self.table.numbers[id(twin)] = self.table.numbers[id(proxy)]
            self._read_only[id(proxy)] = twin, proxy
        return self._read_only[id(proxy)][0]

    def _named(self, value: Any, name: str) -> Any:
        """A function or a method goes by the name under which the test last got it."""
        if id(value) in self._standing and callable(value):
            self._standing[id(value)] = name, self._standing[id(value)][1]
        return value

    def _on_its_data(
        self, name: str, target: Any, operands: Any, source: str, trust: int, owner: Any = None
    ) -> Any:
        """Apply an operator here, to what an object holds, so that it never sees the operand."""
        base = crossing_types.data_base(type(target))
        if base and hasattr(base, name):
            return getattr(base, name)(target, *operands)
        has_data = not base and trust != _COMPUTED
        data = self.use(source, _READ_ONLY, "data", (target,)) if has_data else ()
        if type(data) is tuple and data and not proxies.is_proxy(data[0]):
            method = getattr(data[0], name, None)
            if name in proxies.COMPARISONS:
                return getattr(operator, name)(data[0], *operands)
            if method:
                return method(*operands)
        self.withheld = _only_read(source) if trust == _READ_ONLY else _unvouched(name)
        if trust != _READ_ONLY and name in _ARITHMETIC and not any(map(proxies.is_proxy, operands)):
            # It sees the operand, so its result serves only in ways that no test of data would use.
            made = self.use(name, _COMPUTED, "special", (owner, name, target, *operands))
            if type(type(made)) is not proxies.ProxyClass or crossing_types.data_base(type(made)):
                return NotImplemented
            self.withheld, self._standing[id(made)] = "", (name, _COMPUTED)
            return made
        if name == "__contains__" and hasattr(type(target), "__iter__"):
            return operands[0] in iter(target)
        if name == "__contains__" or name not in proxies.OPERATORS:
            raise TypeError(self.withheld)
        return NotImplemented


def _screen_of_call(name: str) -> tuple[str, int]:
    """With no reference, a name such as Stack is the test's word that an object is expected."""
    return f"{name}()", _TRUSTED if name[:1].isupper() and name.isidentifier() else _UNVOUCHED


def _item_of(source: str) -> str:
    return source if source.endswith("[]") else f"{source}[]"


def _only_read(source: str) -> str:
    return f"the reference gives plain data for {source}, and this is an object of the submission's"


def _unvouched(name: str) -> str:
    return (
        f"{name} of the submission's object is not given the test's values,"
        " as the problem has no reference to show that an object is meant here"
    )


def _call_with_nothing(name: str, method: Any, *given: Any, **keywords: Any) -> Any:
    if given or keywords:
        raise TypeError(_unvouched(name))
    return method()


def _own(base: Any, name: str, target: object) -> Any:
    member = next(vars(each)[name] for each in base.__mro__ if name in vars(each))
    return member.__get__(target, type(target))


def _is_lazy_data(proxy: object) -> bool:
    """Whether it is a generator, a view or the like, which only hands out items."""
    kind = type(proxy)
    is_library = (
        kind.__module__ in ("builtins", "itertools") and type(proxy) is not proxies.ProxyClass
    )
    return is_library and any(hasattr(kind, each) for each in ("__next__", "__reversed__"))
