import pytest

from hardcase import ProblemError
from hardcase._problem.contest import Contest
from hardcase._statements.formulas import parse_formula
from hardcase._statements.handout import Handout
from hardcase._statements.read import markup_of, parse
from hardcase._statements.tree import plain_text
from hardcase._statements.write.html import html_of
from hardcase._statements.write.latex import latex_statement
from hardcase._statements.write.markdown import markdown_of
from hardcase._statements.write.typst import booklet_pdf

LATEX = [
    (r"See \ref{a}.\begin{table}\caption{B}\label{a}\end{table}", "See 1.\n\nTable 1: B"),
    (r"Given $x, y $ and $ z$, \(a\).", "Given $x, y$ and $z$, $a$."),
    ("2*3*4 a_b_ [x](y) <b> \\#1 5\\% \\$", r"2\*3\*4 a_b\_ \[x](y) \<b> #1 5% \$"),
    ("a{}b -{}- c--d ``e'' f~g \\ldots{} \\'e\\ss", "ab -- c\u2013d “e” f\xa0g … éß"),
    ("one% gone\n  two % gone\n\nthree\\\\[2pt] four", "onetwo\n\nthree\\\nfour"),
    (r"{\bf a \rm b} \it{c} \t{--x\_y} \verb|%$|", "**a** b *c* `--x_y` `%$`"),
    (r"\underline{a} \sout{b}\footnote{c}", "<u>a</u> ~~b~~<sup>1</sup>\n\n---\n\n<sup>1</sup> c"),
    (r"\epigraph{Count.}{Me}", "> *Count.*\\\n> Me"),
    (r"\newcommand{\top}{10^5}\def\p#1#2{(#1,#2)}$n \le \top$ \p a{b}", r"$n \le 10^5$ (a,b)"),
    (r"\newenvironment{l}{\begin{quote}}{\end{quote}}\begin{l}a\end{l}b", "> a\n\nb"),
    (r"$\text{\texttt{A[$i$]}} < 5$", r"${\texttt{A[}i\texttt{]}} < 5$"),
    (
        r"\begin{enumerate}\item a\begin{itemize}[nosep]\item b\end{itemize}\item c\end{enumerate}",
        "1. a\n\n   - b\n2. c",
    ),
    (
        r"\begin{tabular}{lr}\hline \multicolumn{2}{c}{A} \\ \bf 1 & $a|b$ \\\hline\end{tabular}",
        "| A | |\n| --- | --- |\n| **1** | $a\\|b$ |",
    ),
    ("\\InputFile\n\\begin{lstlisting}\n% {\n\\end{lstlisting}", "## Input\n\n```\n% {\n```"),
    (
        r"\includegraphics[width=3cm]{a b} \url{http://a/%20}",
        "![](<a b>) [http://a/%20](<http://a/%20>)",
    ),
    ("\\begin{equation}a\n=b\\label{x}\\end{equation}", "$$a =b$$"),
]
HTML = [
    (
        "<p>10<sup>9</sup> a<sub>i</sub><p><var>N \\le 5</var>",
        "10<sup>9</sup> a<sub>i</sub>\n\n$N \\le 5$",
    ),
    ('<span class="tex-span"><i>a</i><sub>i</sub> ≤ 10<sup>9</sup></span>', "$a_{i} ≤ 10^{9}$"),
    ("$$$n$$$, \\(m\\), $k$, $5 or $6", r"$n$, $m$, $k$, \$5 or \$6"),
    ('<span class="MathJax">n2</span><script type="math/tex">n^2</script>', "$n^2$"),
    (
        '<span class="katex"><math><semantics><mi>x</mi><annotation encoding="application/x-tex">'
        "x_1</annotation></semantics></math><span>x1</span></span>",
        "$x_1$",
    ),
    ("<mjx-container><math><msup><mn>10</mn><mn>9</mn></msup></math></mjx-container>", "$10^{9}$"),
    (
        "<pre>\n1  $.$<br>2</pre><pre><div>3</div><div>4</div></pre>",
        "```\n1  $.$\n2\n```\n\n```\n3\n4\n```",
    ),
    ("<pre><var>N</var> <var>M</var>\n<var>A_1</var>\n</pre>", "> $N$ $M$\\\n> $A_1$"),
    (
        '<p>Log in</p><div class="problem-statement"><div class="section-title">Input</div>'
        "<script>x()</script><ul><li>a<li>b</ul></div>",
        "## Input\n\n- a\n- b",
    ),
]
MARKDOWN = [
    ("vector<int>, <a> <b>, 10<sup>9</sup>", r"vector\<int>, \<a> \<b>, 10<sup>9</sup>"),
    (r"\$a\$ and $a<b$ or `$c$`", r"\$a\$ and $a<b$ or `$c$`"),
    ('<div><p>a_i * <span class="tex-font-style-tt">NO</span> $x$</p></div>', r"a_i \* `NO` $x$"),
    ("```input1\n\n1\n```", "```input1\n\n1\n```"),
]
TEXT = [
    (
        "a *b*\n\ufb01ne \U0001d45b\nInput\n- 1 ≤ n\n- m < 5",
        "a \\*b\\*\\\nfine n\n\n## Input\n\n- 1 ≤ n\n- m < 5",
    ),
    ("Sample Input 1\nCopy\n- 1  2\n3\n\nSo.", "## Sample Input 1\n\n```\n- 1  2\n3\n```\n\nSo."),
    ("###Input format:\nan $$n $, then $$m $$more", "## Input format\n\nan $n$, then $m$more"),
]
CASES = [
    (markup, *case)
    for markup, cases in {"latex": LATEX, "html": HTML, "markdown": MARKDOWN, "text": TEXT}.items()
    for case in cases
]


@pytest.mark.parametrize(("markup", "source", "markdown"), CASES)
def test_what_is_read(markup, source, markdown):
    document = parse(source, markup)
    assert (markdown_of(document), document.warnings) == (markdown, ())
    assert markdown_of(parse(markdown)).split() == markdown.split()


def test_all_that_is_read_can_be_printed():
    pytest.importorskip("typst")
    samples = [("", "", parse(source, markup)) for markup, source, _ in CASES]
    body = parse("- שלום $a$\n\n| א |\n|-|")
    fields = {"id": "a", "title": "שלום", "facts": (), "images": {}, "warnings": ()}
    handout = Handout(body=body, samples=tuple(samples), **fields)
    assert booklet_pdf(Contest(id="c"), [handout]).startswith(b"%PDF")


@pytest.mark.parametrize(
    ("latex", "text", "warning"),
    [
        (r"a \input{/etc/passwd} b", r"a \input{/etc/passwd} b", r"\input is not typeset"),
        ("a } b", "a b", "not well formed"),
        (r"a \begin{tikzpicture}\draw;\end{tikzpicture}", "a", "tikzpicture is left out"),
    ],
)
def test_latex_that_is_not_understood_is_named(latex, text, warning):
    document = parse(latex, "latex")
    assert plain_text(document) == text and warning in document.warnings[0]


@pytest.mark.parametrize(
    ("markup", "source", "words"),
    [
        ("markdown", "*" * 2000 + "x" + "*" * 2000, "nested"),
        ("markdown", "> " * 500 + "x", "nested"),
        ("markdown", "- " * 500 + "x", "nested"),
        ("html", "<div>" * 5000 + "x", "nested"),
        ("latex", "\\emph{" * 5000, "nested"),
        ("latex", "\\begin{a}" * 500, "nested"),
        ("latex", "\\def\\a{\\a\\a}\\a", "without end"),
        ("markdown", "![" * 10_001, "over 10,000 brackets"),
        ("text", "x" * 250_001, "may have 250,000"),
        ("html", "x" * 250_001, "over 250,000"),
    ],
    ids=lambda value: value[:10],
)
def test_limits(markup, source, words):
    with pytest.raises(ProblemError, match=words):
        parse(source, markup)


def test_a_deep_formula_is_not_typeset():
    assert parse_formula("\\sqrt{" * 100 + "x" + "}" * 100) is None


def test_a_paragraph_has_the_direction_of_its_words():
    page = html_of(parse("$a$ و `long_name` دو\u200cعدد\n\nTwo שני numbers"), {})
    assert page.count('<p dir="rtl">') == page.count("<p>") == page.count("\u200c") == 1


def test_an_export_keeps_a_formula_over_two_lines_and_the_signs_of_prose():
    document = parse("So $a +\nb$ is 5% of x_1 & {y}.\n\n2. a\n   - b")
    latex = latex_statement("T", document, {})
    assert "$a + b$" in latex
    assert plain_text(parse(latex, "latex")) == "T\nSo $a + b$ is 5% of x_1 & {y}.\na\nb"


@pytest.mark.parametrize(
    ("name", "text", "markup"),
    [
        ("a.TEX", "", "latex"),
        ("-", "<p>a</p>", "html"),
        ("a.txt", "## Input", "markdown"),
        ("a.txt", "\\section*{Input}", "latex"),
        ("a.txt", "# . #\n1 < n", "text"),
    ],
)
def test_the_markup_is_told_by_name_or_content(name, text, markup):
    assert markup_of(name, text) == markup
