"""Colour and columns for terminals. Everything reads the same without colour."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from msgspec import Struct


class Style(Struct, frozen=True):
    colour: bool = False

    def bold(self, text: str) -> str:
        return self._paint("1", text)

    def dim(self, text: str) -> str:
        return self._paint("2", text)

    def red(self, text: str) -> str:
        return self._paint("31", text)

    def green(self, text: str) -> str:
        return self._paint("32", text)

    def yellow(self, text: str) -> str:
        return self._paint("33", text)

    def verdict(self, verdict: str, width: int = 0) -> str:
        code = {"AC": "1;32", "JE": "1;35", "CE": "1;33"}.get(verdict, "1;31")
        return self._paint(code, verdict) + " " * (width - len(verdict))

    def bar(self, fraction: float, width: int = 20) -> str:
        """How much of a limit was used."""
        filled = min(max(round(fraction * width), int(fraction > 0)), width)
        paint = self.red if fraction >= 1 else self.yellow if fraction > 0.5 else self.green
        return paint("█" * filled) + self.dim("░" * (width - filled))

    def _paint(self, code: str, text: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if self.colour and text else f"{text}"


def table(rows: Sequence[Sequence[str]], right: Collection[int] = ()) -> list[str]:
    """A line for each row, in aligned columns. The cells may be coloured, and must be printable."""
    from prettytable import PrettyTable

    grid = PrettyTable(header=False, border=False)
    grid.left_padding_width, grid.right_padding_width = 0, 2
    grid.add_rows([list(row) for row in rows])
    for column, name in enumerate(grid.field_names):
        grid.align[name] = "r" if column in right else "l"
    return [line.rstrip() for line in grid.get_string().split("\n")] if rows else []
