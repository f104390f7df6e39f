import pytest
from support import REPO

FILL = "void *(*volatile fill)(void *, int, size_t) = memset;"  # not to be optimised away
ASCENDING = "int up = 0; for (int i = 1; i < n; i++) up += a[i - 1] < a[i];"


@pytest.mark.slow
def test_the_format_alone_drives_a_pruned_search_past_the_limit(judge):
    pruned = REPO / "reference/grand-line/time_limit_exceeded/pruned_search.cpp"
    flags = "--slowest", "--from", "format", "--budget", 200, "--json"
    done = judge("stress", "grand-line", pruned, *flags, cwd=REPO)
    assert (done.returncode, done.json["verdict"]) == (1, "TLE")
    assert done.json["origin"].startswith("drawn from the format")


def test_a_hungry_input_is_found_and_saved(greatest):
    hungry = ASCENDING + FILL + "if (up > 150) fill(malloc(99 << 20), 1, 99 << 20)"
    flags = "--slowest", "--measure", "memory", "--memory-limit", 32, "--save"
    done = greatest.make().stress(hungry, *flags)
    assert "MLE  memory limit exceeded" in done.stdout
    assert "saved as test hungriest-mine" in done.stdout
    graded = greatest.judge("grade", "greatest", "mine.c", "--memory-limit", 32, "--json")
    assert graded.json["verdict"] == "MLE"


def test_changing_the_dearest_inputs_climbs_to_one_that_no_style_draws(greatest):
    bits = "input: |\n  n: int 14..14\n  a: array n of int 0..1\ntests: [{name: t, draw: {}}]\n"
    near_a_secret = (
        "size_t size = 0; for (int i = 0; i < n; i++) size += (a[i] == (0x2c5b >> i & 1)) << 20;"
        f"{FILL} size += (size == 14 << 20) << 26; fill(malloc(size), 1, size)"
    )
    flags = "--slowest", "--measure", "memory", "--memory-limit", 32, "--json"
    found = greatest.make(bits).stress(near_a_secret, *flags).json
    assert found["input"].split()[1:] == [str(0x2C5B >> i & 1) for i in range(14)]
    assert found["origin"].endswith("changed")


def test_a_program_that_stays_within_the_limit(greatest):
    done = greatest.make().stress("", "--slowest", "--budget", 0.3)
    assert done.returncode == 0
    assert "The most CPU time found is within the limit" in done.stdout
