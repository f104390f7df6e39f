from hardcase._workflows.batch.similarity.pairs import Work, similar_pairs

STARTER = "import sys\ndef read():\n    return [int(w) for w in sys.stdin.read().split()][1:]\n"
STARTER += "def show(grid):\n    for row in grid:\n        print(*row, sep=str(), flush=True)\n"
ORIGINAL = """\
best, run = 0, 0
for x in read():
    run = run + x if run > 0 else x
    best = max(best, run)
print(best, "found")
"""
DISGUISED = """\
a,b = 0,0   # my own idea

for value in read( ):
        b = b+value if b>0 else value
        a = max(a,
                b)
print(a, 'done')
"""
OTHER = "xs = read()\nprint(max(sum(xs[i:j]) for j in range(len(xs) + 1) for i in range(j + 1)))\n"


def pairs(texts, starter=()):
    works = [Work(name, name[0], "python", text) for name, text in texts.items()]
    return similar_pairs("p", works, starter, 30, 0.3)


def names(pair):
    return [work.id for side in (pair.left, pair.right) for work in side.works]


def test_renaming_comments_and_layout_change_nothing():
    (pair,) = pairs({"a": ORIGINAL, "b": OTHER, "c": DISGUISED})
    assert (names(pair), pair.are_copies, pair.similarity) == (["a", "c"], True, 1)


def test_starter_code_is_neither_counted_nor_marked():
    texts = {"a": STARTER + ORIGINAL, "b": STARTER + OTHER, "c": STARTER + DISGUISED + "exit()"}
    assert ["a", "b"] in map(names, pairs(texts))
    (pair,) = pairs(texts | {"d": STARTER, "e": STARTER}, [STARTER])
    marked = "".join(texts["a"][start:end] for start, end in pair.left.shared)
    assert names(pair) == ["a", "c"]
    assert "best = max(best, run)" in marked
    assert "def read" not in marked


def test_what_most_of_the_class_shares_is_left_out_but_not_many_copies_of_one_file():
    own = {str(n): f"{ORIGINAL}print({n})" for n in range(9)}
    assert pairs(own) == []
    (pair,) = pairs(own | {chr(97 + n): OTHER for n in range(23)})
    assert len(names(pair)) == 23


def test_a_students_own_attempts_are_no_pair():
    assert pairs({"a1": ORIGINAL, "a2": DISGUISED, "a3": ORIGINAL + "exit()"}) == []
