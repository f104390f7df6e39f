"""What the LaTeX reader knows of commands: LaTeX's, problemtools', Polygon's and CMS's.

Arguments are written as in `Source.arguments`.
"""


def _by_name(names_by_value: dict[str, str]) -> dict[str, str]:
    return {name: value for value, names in names_by_value.items() for name in names.split()}


STYLES = _by_name(
    {
        "strong": "textbf",
        "emphasis": "emph textit textsl",
        "code": "texttt t file",
        "underline": "underline uline",
        "strike": "sout st",
        "superscript": "textsuperscript",
        "subscript": "textsubscript",
    }
)
# These hold for the rest of their group.
DECLARATIONS = _by_name(
    {"strong": "bf bfseries", "emphasis": "it em sl itshape slshape", "code": "tt ttfamily"}
)
TEXT_IN_FORMULAS = ("\\text", "\\texttt", "\\t", "\\textrm", "\\textsc", "\\mbox")
FONT_CHANGES = ("\\rm", "\\normalfont", "\\bf", "\\it", "\\tt", "\\sl", "\\sf", "\\sc")
# Layout, which is left to the writer: the arguments to drop. What follows them is read as text.
LAYOUT = _by_name(
    {
        "": "noindent indent centering raggedright raggedleft newpage clearpage smallskip medskip"
        " bigskip hfill vfill hline tiny scriptsize footnotesize small normalsize large Large LARGE"
        " huge Huge rm sf sc rmfamily sffamily scshape normalfont selectfont textrm textsf textsc"
        " textup textnormal text mbox hbox fbox frame centerline relax protect xspace makeatletter"
        " makeatother frenchspacing maketitle nextsample remainingsamples footnotemark Examples"
        " Example problemyamlname begingroup endgroup hrule"
        " num numprint nopagecolor displaystyle - / @",
        "[": "toprule midrule bottomrule pagebreak nopagebreak",
        "[[": "makebox framebox",
        "*{": "vspace introduzione cline phantom vphantom"
        " pagestyle thispagestyle lstset afterpage ding",
        "[{": "usepackage documentclass color textcolor colorbox pagecolor parbox raisebox scalebox"
        " cellcolor rowcolor rotatebox usetikzlibrary SetUnicodeOption",
        "{{": "setlength addtolength setcounter exmpfile resizebox multirow let mdfdefinestyle",
        "{{{": "definecolor",
    }
)
ENVIRONMENT_LAYOUT = _by_name(
    {
        "": "document center flushleft flushright small example examplewide",
        "[": "figure figure* table table* mdframed",
        "[{": "minipage subfigure multicols",
        "{{": "list",
        "[{[{": "wrapfigure wraptable",
    }
)
TABLES = {"tabular": "[{", "longtable": "[{", "tabularx": "{[{", "tabular*": "{[{"}
FORMULAS = _by_name({"": "equation displaymath", "align*": "align eqnarray gather multline"})
HEADINGS = {"problemname": 1, "title": 1, "section": 2, "subsection": 3, "subsubsection": 4}
HEADINGS |= {"paragraph": 4, "sezionetesto": 2}
# Commands and environments that stand for a heading.
SECTIONS = {"InputFile": "Input", "OutputFile": "Output", "Specs": "Specification"} | {
    name: name
    for name in ("Input", "Output", "Interaction", "Constraints", "Scoring", "Note", "Notes")
}
SECTIONS |= {name: name for name in ("Implementation", "Grader", "Explanation", "Explanations")}
ACCENTS = frozenset("'`\"^~=.cHkbdruv")
# Those that pylatexenc does not have, or has otherwise than TeX sets them.
SYMBOLS = {"textbar": "|", "textless": "<", "textgreater": ">", "textasciitilde": "~"}
SYMBOLS |= {"textasciicircum": "^", "textunderscore": "_", ",": "\u2009", "\n": " ", "TeX": "TeX"}
SYMBOLS |= {"LaTeX": "LaTeX", "textquotesingle": "'", "textasciigrave": "`", "slash": "/"}
SYMBOLS |= {sign: sign for sign in "%&$#_{}"}
LIGATURES = {'"---': "\u2014", "---": "\u2014", "--": "\u2013", "``": "“", "''": "”", "<<": "«"}
LIGATURES |= {">>": "»", "`": "\u2018", "'": "\u2019"}
