import csv
import io
import json
import re

from hypothesis import example, given, settings
from hypothesis import strategies as st
from reports.made_up import row

from hardcase._report.tables.batch import COLUMNS, csv_lines, json_lines

AWKWARD = st.text(st.sampled_from("=+-@;,\"' \t\r\n\0a1é\uff1d\u2028\x85"), max_size=8)


def csv_text(*rows):
    return b"".join(csv_lines(rows, with_feedback=True)).decode()


def test_excel_gets_a_byte_order_mark_and_crlf():
    text = csv_text(row('Müller, "Jo"', "AC WA AC"))
    assert text.startswith("\ufeffsubmission,problem,verdict,score,")
    assert text.count("\n") == text.count("\r\n") == 2
    assert list(csv.reader(io.StringIO(text)))[1][:4] == ['Müller, "Jo"', "sum", "WA", "0"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(AWKWARD, AWKWARD)
@example("=1+1", "a;=1+1")
@example("\t=1", " @SUM(1)")
def test_no_cell_is_a_formula_whichever_separator_the_spreadsheet_uses(name, message):
    text = csv_text(row(name, "WA", message=message, student=message, notes=(name, message)))
    (_, cells) = csv.reader(io.StringIO(text, newline=""))
    assert len(cells) == len(COLUMNS)
    for cell in [*cells, *re.split("[;\r\n]", text)]:
        assert not cell.lstrip(' \t"').startswith(("=", "+", "-", "@", "\uff1d"))


@settings(derandomize=True, max_examples=50, deadline=None)
@given(AWKWARD)
def test_json_lines_keep_text_exactly_and_on_one_line(name):
    (line,) = "".join(json_lines([row(name, "AC TLE")], with_feedback=False)).splitlines()
    record = json.loads(line)
    assert (record["schema"], record["submission"], record["verdict"]) == (1, name, "TLE")
    assert [case["name"] for case in record["cases"]] == ["sample", "small"]
