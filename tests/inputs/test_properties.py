"""Whatever is drawn, mutated or shrunk is valid; whatever is corrupted is not."""

import zlib
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from hardcase._inputs.draw.draw import draw
from hardcase._inputs.draw.field import DeadEndError
from hardcase._inputs.draw.mutate import mutate
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.draw.styles import random_style
from hardcase._inputs.shrink import shrink
from hardcase._inputs.validate.read import read
from hardcase._inputs.write import write

seeds = st.integers(0, 2**64)


def examples(count):
    return settings(max_examples=count, derandomize=True, deadline=None, database=None)


def drawn(spec, seed, scale):
    rng = RandomSource(seed)
    return draw(spec, random_style(spec, rng, scale), rng, attempts=40)


@examples(40)
@given(seed=seeds, scale=st.integers(0, 40))
def test_what_is_drawn_is_valid_and_reads_back_the_same(any_format, seed, scale):
    record = drawn(any_format.spec, seed, scale)
    data = write(any_format.spec, record)
    assert any_format.fault(data) is None
    assert read(any_format.spec, data) == record


@examples(10)
@given(seed=seeds, scale=st.integers(0, 12))
def test_mending_leaves_a_valid_input_alone(any_format, seed, scale):
    record = drawn(any_format.spec, seed, scale)
    assert draw(any_format.spec, {}, RandomSource(seed), record) == record


@examples(8)
@given(seed=seeds, scale=st.integers(1, 12))
def test_mutations_are_valid_and_leave_their_parent_alone(any_format, seed, scale):
    spec, rng = any_format.spec, RandomSource(seed)
    record = drawn(spec, seed, scale)
    seen = {write(spec, record)}
    for _ in range(15):
        parent, before = record, write(spec, record)
        with suppress(DeadEndError):
            record = mutate(spec, parent, rng, most_values=2000)
        assert write(spec, parent) == before
        assert any_format.fault(write(spec, record)) is None
        seen.add(write(spec, record))
    assert len(seen) > 1


class Capricious:
    """Calls one input in three a failure, so that every kind of step is taken and refused."""

    def __init__(self, declared, start):
        self.declared, self.failing = declared, {start}

    def first_failing(self, inputs, *, share=1):
        for number, data in enumerate(inputs):
            assert self.declared.fault(data) is None
            if zlib.crc32(data) % 3 == 0:
                self.failing.add(data)
                return number, data
        return None


@examples(4)
@given(seed=seeds, scale=st.integers(3, 12))
def test_shrinking_offers_only_valid_inputs_and_ends_on_a_failing_one(any_format, seed, scale):
    data = write(any_format.spec, drawn(any_format.spec, seed, scale))
    oracle = Capricious(any_format, data)
    assert shrink(any_format.spec, data, oracle, seed, tries=10) in oracle.failing


def corruptions(data, at):
    """Each of these is invalid in any format whose alphabets lack `~`."""
    line_end = data.index(b"\n", at)
    yield data[:-1] if data[-2:-1] != b"\n" else data + b"x"
    yield data + b"~\n"
    yield b"\xef\xbb\xbf" + data
    yield data[:line_end] + b"\r" + data[line_end:]
    for stray in (b"~", b"\t", b"\0", b"\xc2\xa0", b"+", b"_"):
        yield data[:at] + stray + data[at:]


@examples(12)
@given(seed=seeds, place=st.integers(0, 10**6))
def test_corruptions_are_refused_with_a_line_number(any_format, seed, place):
    data = write(any_format.spec, drawn(any_format.spec, seed, 20))
    for corrupt in corruptions(data, place % len(data)):
        assert (any_format.fault(corrupt) or "").startswith("line "), corrupt


@examples(20)
@given(seed=seeds, place=st.integers(0, 10**6), junk=st.text("0123456789-. \n", max_size=3))
def test_an_edit_that_is_accepted_loses_nothing_in_the_reading(any_format, seed, place, junk):
    spec = any_format.spec
    data = write(spec, drawn(spec, seed, 12))
    at = place % len(data)
    edited = data[:at] + junk.encode() + data[at + 1 :]
    if any_format.fault(edited) is None:
        record = read(spec, edited)
        assert draw(spec, {}, RandomSource(0), record) == record  # the drawer, too, finds it valid
        if not any(field.digits for field in spec.fields.values()):  # 0.50 is written 0.5
            assert write(spec, record) == edited
