"""Signatures as LeetCode sets them, with solutions as they are pasted from there."""

import pytest
from support import write_tree

from hardcase import ProblemError, load_problem

NODES = """\
function: "graft(self, lists: List[Optional[ListNode]], root: Optional[TreeNode]) -> TreeNode"
tests:
  - {args: [[[1, 2], []], [5, null, 7]], returns: [2, 5, null, null, 7]}
  - {args: [[[4, 9]], []], returns: [9]}
"""
IN_PLACE = """\
function: "fill(c: char, board: list[list[char]]) -> None"
tests: [{args: [x, [[".", "1"], ["."]]], returns: [[x, "1"], [x]]}]
"""
CLASS = """\
function: ["Queue(first: int)", "push(head: ListNode) -> None", "pop() -> int", "empty() -> bool"]
tests:
  - args: [[Queue, push, pop, pop, empty], [[3], [[4, 5]], [], [], []]]
    returns: [null, null, 3, 5, true]
"""
COMMENT = "/**\n * Definition.\n * public class ListNode {\n * struct TreeNode {\n */\n"
SOLUTIONS = {
    "python": (
        "# class ListNode:\nclass Solution:\n"
        "    def graft(self, lists: List[Optional[ListNode]], root: Optional[TreeNode]):\n"
        "        return TreeNode(deque([lists[0].next.val]).pop() + floor(math.sqrt(0)), root)",
        "def fill(c, board):\n    for row in board: row[0] = c",
        "class Queue:\n    def __init__(self, first): self.q = deque([first])\n"
        "    def push(self, head): self.q.append(head.next.val); return self\n"
        "    def pop(self): return self.q.popleft()\n    def empty(self): return not self.q",
    ),
    "javascript": (
        COMMENT
        + "var graft = function(lists, root) { return new TreeNode(lists[0].next.val, root) }",
        "'use strict';\nvar fill = function(c, board) { for (const row of board) row[0] = c; };",
        "var Queue = function(first) { this.q = [first]; };\n"
        "Queue.prototype.push = function(head) { return this.q.push(head.next.val); };\n"
        "Queue.prototype.pop = function() { return this.q.shift(); };\n"
        "Queue.prototype.empty = function() { return !this.q.length; };",
    ),
    "cpp": (
        COMMENT + "class Solution { public: TreeNode* graft(vector<ListNode*>& lists, TreeNode* r)"
        " { return new TreeNode(lists[0]->next->val, r, nullptr); } };",
        "#include <vector>\nclass Solution { public: void fill(char c, vector<vector<char>>& b)"
        " { unordered_map<int, int> m; for (auto& row : b) row[0] = c; } };",
        "class Queue { deque<int> q; public: Queue(int first) : q{first} {}"
        " void push(ListNode* head) { q.push_back(head->next->val); }"
        " int pop() { int x = q[0]; q.pop_front(); return x; }"
        " bool empty() { return q.empty(); } };",
    ),
    "java": (
        COMMENT + "class Solution { public TreeNode graft(ListNode[] lists, TreeNode root)"
        " { return new TreeNode(new Pair<>(lists[0].next.val, 0).getKey(), root, null); } }",
        "import java.util.Map;\nvoid fill(Character c, List<char[]> board)"
        " { for (char[] row : board.stream().collect(Collectors.toList())) row[0] = c; }",
        "class Queue { Deque<Integer> q = new ArrayDeque<>(); public Queue(int x) { q.add(x); }"
        " public void push(ListNode head) { q.add(head.next.val); }"
        " public int pop() { return q.poll(); } public boolean empty() { return q.isEmpty(); } }",
    ),
}


@pytest.mark.parametrize("kind", range(3), ids=["nodes", "in-place", "class"])
@pytest.mark.parametrize(
    "language",
    [
        pytest.param(each, marks=[pytest.mark.slow] * (each in ("cpp", "java")))
        for each in SOLUTIONS
    ],
)
def test_a_pasted_solution_works_as_it_is(grade_on, language, kind):
    result = grade_on((NODES, IN_PLACE, CLASS)[kind], SOLUTIONS[language][kind], language)
    assert result.verdict == "AC", result.compiler_output or result.cases[-1].message


def test_javascript_has_the_queues_that_leetcode_gives_it(grade_on):
    values = [(7 * n * n + 3) % 41 for n in range(60)]
    code = """function f(xs) {
        const least = new MinPriorityQueue(), most = new MaxPriorityQueue((each) => each.x);
        const line = new Queue(), by = PriorityQueue.fromArray(xs, (a, b) => a - b);
        for (const x of xs) least.enqueue(x), most.push({x}), line.enqueue(x);
        const all = (queue) => Array.from({length: queue.size()}, () => queue.dequeue());
        return [by.toArray(), all(least), all(most).map((each) => each.x), all(line)];
    }"""
    answer = [sorted(values), sorted(values), sorted(values)[::-1], values]
    test = f"tests: [{{args: [{values}], returns: {answer}}}]"
    problem = f'function: "f(xs: list[int]) -> list[list[int]]"\n{test}'
    assert grade_on(problem, code, "javascript").verdict == "AC"


GROUPS = """\
function: "f() -> unordered[unordered[int]]"
tests: [{args: [], returns: [[1, 2], [3], [3]]}]
"""
REVERSE = 'function: "f(head: ListNode) -> ListNode"\ntests: [{args: [[1, 2]], returns: []}]'


@pytest.mark.parametrize(
    ("problem", "code", "message"),
    [
        (GROUPS, "def f(): return [[3], {2, 1}, (3,)]", ""),
        (GROUPS, "def f(): return [[3], [2, 1]]", "expected [[1, 2], [3], [3]] in any order"),
        (GROUPS, "def f(): return {(2, 1), (3,)}", "expected [[1, 2], [3], [3]] in any order"),
        (GROUPS, "\ufeffdef f() -> List: return [[3], [3], deque([2, 1]) and [2, 1]]", ""),
        (REVERSE, "def f(head): return None", ""),
        (REVERSE, "def f(head): return []", "expected []"),
        (REVERSE, "def f(head):\n    head.next.next = head\n    return head", "<Cycle object>"),
        (IN_PLACE, "def fill(c, board): return [['x', '1'], ['x']]", "left board as [['.', '1']"),
        (CLASS, SOLUTIONS["python"][2].replace("popleft", "pop"), "call 3, pop(), returned 5"),
    ],
)
def test_what_is_compared(grade_on, problem, code, message):
    (case,) = grade_on(problem, code).cases
    assert case.verdict == ("WA" if message else "AC") and message in case.message, case.message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('function: "f(n: int) -> None"', "needs a list, set, dict or node to change"),
        ('function: "f(xs: unordered[int]) -> int"', "only a returned list"),
        (
            'function: "f(t: TreeNode) -> int"\ntests: [{args: [[null, 1]], returns: 1}]',
            "no parent",
        ),
        ('function: "f(c: char) -> int"\ntests: [{args: [ab], returns: 1}]', "not a char"),
        (CLASS.replace("push, pop,", "push, peek,"), "has no method peek"),
        (CLASS.replace("[[3], ", "["), "two lists of one length"),
        (CLASS.replace("null, null, 3", "null, 1, 3"), "returns nothing"),
    ],
)
def test_a_mistake_in_the_problem_file_is_named(tmp_path, text, words):
    write_tree(tmp_path, {"p.yaml": f"format: 1\n{text}"})
    with pytest.raises(ProblemError, match=words):
        load_problem(tmp_path / "p.yaml")
