"""Typed values out of a package's YAML files."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Mapping
from typing import TypeVar

import msgspec

from hardcase._errors import HardcaseError
from hardcase._formats.icpc.folder import IcpcFolder, Item
from hardcase._problem.yaml_file import Node, parse_yaml
from hardcase._text import did_you_mean

_Choice = TypeVar("_Choice", bound=str)

_Shape = TypeVar("_Shape", bound=msgspec.Struct)
_CONSTANT = re.compile(r"\{\{([a-zA-Z_]\w*(?:\.\w+)?)\}\}", re.ASCII)


def substitute(text: str, constants: Mapping[str, str]) -> str:
    return _CONSTANT.sub(lambda match: constants.get(match[1], match[0]), text)


def substitute_bytes(content: bytes, constants: Mapping[str, str]) -> bytes:
    if not constants or b"{{" not in content:
        return content
    text = content.decode("utf-8", "surrogateescape")
    return substitute(text, constants).encode("utf-8", "surrogateescape")


class Settings:
    """One YAML mapping, in which a key with no value counts as absent."""

    def __init__(self, package: IcpcFolder, file: str, values: Mapping[str, Node]) -> None:
        self.package = package
        self.file = file
        self.values = {key: node for key, node in values.items() if not node.is_null}

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def error(self, key: str, cause: str) -> HardcaseError:
        if key in self:
            return self.values[key].error(f"{key} {cause}")
        return self.package.error(self.file, f"{key} {cause}")

    def warn_of_unknown(self, known: Collection[str]) -> None:
        for key, node in self.values.items():
            if key not in known:
                hint = did_you_mean(key, list(known))
                self.package.warn(f"{self.file}:{node.key_line}", f"unknown key {key!r}{hint}")

    def is_mapping(self, key: str) -> bool:
        return key in self and self.values[key].is_mapping

    def section(self, key: str) -> Settings:
        return Settings(self.package, self.file, self.values[key].entries() if key in self else {})

    def text(self, key: str, default: str = "") -> str:
        return self.values[key].text() if key in self else default

    def choice(self, key: str, *choices: _Choice) -> _Choice:
        """Return one of `choices`; the first is the default."""
        return self.values[key].choice(*choices) if key in self else choices[0]

    def words(self, key: str) -> tuple[str, ...]:
        """Return a list as it is, and a string split at spaces."""
        if key in self and self.values[key].is_list:
            return tuple(item.text() for item in self.values[key].items())
        return tuple(self.text(key).split())

    def flag(self, key: str, *, default: bool) -> bool:
        return self.values[key].flag() if key in self else default

    def number(self, key: str, default: float) -> float:
        return self.values[key].number() if key in self else default

    def convert(self, shape: type[_Shape]) -> _Shape:
        """Check the values against a struct's fields. An unknown key gets a warning."""
        self.warn_of_unknown(shape.__struct_fields__)
        values = {key: node.plain() for key, node in self.values.items()}
        try:
            return msgspec.convert(values, shape, strict=False)
        except msgspec.ValidationError as error:
            cause, _, place = str(error).partition(" - at `$.")
            key, cause = place.rstrip("`"), re.sub(r"`float[^`]*`", "a number", cause.lower())
            raise self.error(key, f"cannot be {values[key]!r:.40}: {cause}") from None


def parse_number(text: str) -> float | None:
    try:
        value = float(text.lower().replace(".inf", "inf"))
    except ValueError:
        return None
    return None if math.isnan(value) else value


def read_settings(
    package: IcpcFolder, item: Item, constants: Mapping[str, str] | None = None
) -> Settings:
    content = (
        substitute(package.text(item.relative), constants)
        if constants
        else package.content(item.relative)
    )
    node = parse_yaml(content, package.shown_path(item.relative), lenient=True)
    package.warnings += node.document.warnings
    return Settings(package, item.relative, node.entries())
