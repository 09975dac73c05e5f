import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from rulejudge.exporting import markup
from rulejudge.exporting.settings import LANGUAGES, ExportSettings
from rulejudge.exporting.statements import load_statement
from rulejudge.problems import PROBLEMS
from rulejudge.runtime.tolerance import Tolerance
from rulejudge.schema.format import named_limits
from tests.oracle.exporting.packs import exported, quick_pack

MATHML = "{http://www.w3.org/1998/Math/MathML}"
FORMULA = re.compile(r"\$\$?([^$]+)\$\$?")


def text_of(pack, language="en"):
    statement = load_statement(pack, language, ExportSettings(None, None, None, 5, 512, files=False))
    return "\n\n".join([statement.story, *(section.markdown for section in statement.sections())])


@pytest.mark.parametrize("problem", PROBLEMS)
@pytest.mark.parametrize("language", LANGUAGES)
def test_every_limit_flows_into_the_statement(problem, language, monkeypatch):
    pack = quick_pack(problem)
    declared = named_limits(pack.question.input.FORMAT).items()
    numeric = {name: f for name, f in declared if not f.is_flag and not isinstance(f.most, str)}
    limits = {name: replace(f, most=9001 + place) for place, (name, f) in enumerate(numeric.items())}
    monkeypatch.setattr("rulejudge.define.problem.named_limits", lambda format: limits)
    text = text_of(pack, language)
    assert all(str(limit.most) in text for limit in limits.values())


@pytest.mark.parametrize("problem", PROBLEMS)
@pytest.mark.parametrize("language", LANGUAGES)
def test_every_formula_is_rendered(problem, language):
    text = text_of(quick_pack(problem), language)
    page = ElementTree.fromstring(f"<div>{markup.html(text)}</div>")
    formulas = FORMULA.findall(text)
    assert len(list(page.iter(f"{MATHML}math"))) == len(formulas) > 0
    assert not re.search(r"[\\$]", "".join(page.itertext()))
    assert all(formula.isascii() for formula in formulas)
    assert (
        len(FORMULA.findall(markup.tex(text)))
        == len(FORMULA.findall(markup.cats_markup(text)))
        == len(formulas)
    )


@pytest.mark.parametrize("problem", PROBLEMS)
def test_the_languages_agree_on_every_displayed_formula(problem):
    english, russian = (
        re.findall(r"\$\$([^$]+)\$\$", text_of(quick_pack(problem), each)) for each in LANGUAGES
    )
    assert [formula.rstrip(".,") for formula in english] == [formula.rstrip(".,") for formula in russian]


def test_the_wording_follows_the_tolerance():
    def text_at_tolerance(pack):
        return text_of(replace(pack, questions=(pack.question.at(Tolerance(abs="5e-7")),)))

    assert "at most $0.0000005$. Printing $7$ or more digits" in text_at_tolerance(quick_pack())
    assert "0.0000005" not in text_at_tolerance(quick_pack("covers"))


def test_markdown_in_each_markup():
    source = "*A* `b_c` 5% $x_1 \\lt y_1$\n\n1. d\n\n   $$\\frac{1}{2}$$\n"
    assert markup.tex(source) == (
        "\\emph{A} \\texttt{b\\_c} 5\\% $x_1 < y_1$\n\n"
        "\\begin{enumerate}\n\\item d\n$$\\frac{1}{2}$$\n\n\\end{enumerate}\n"
    )
    assert "<code>b_c</code> 5% $x_1 \\lt y_1$" in markup.cats_markup(source)
    assert ">$\\dfrac{1}{2}$</p>" in markup.cats_markup(source)
    assert markup.dmoj_markdown(source) == source.replace("$x_1 \\lt y_1$", "~x_1 \\lt y_1~")


TABLE = """\
The fields:
| Name | Size & sign | Most |
|:--|:-:|--:|
| `a_b` | $|x|$ or $\\|y\\|$ | 5% |
| [c] | a \\| b |

After.
"""
CELLS = [["Name", "Size & sign", "Most"], ["a_b", "|x| or ‖y‖", "5%"], ["[c]", "a | b", ""]]


def rows_of(page):
    return [
        ["".join(cell.itertext()) for cell in row]
        for row in ElementTree.fromstring(f"<a>{page}</a>").iter("tr")
    ]


def test_a_table_in_each_markup():
    assert rows_of(markup.html(TABLE)) == CELLS
    assert rows_of(markup.cats_markup(TABLE))[1] == ["a_b", r"$\vert x\vert $ or $\Vert y\Vert $", "5%"]
    assert markup.tex(TABLE).split("\n\n")[1].splitlines()[1:-1] == [
        r"\begin{tabular}{|l|c|r|}",
        r"\hline",
        r"\textbf{Name} & \textbf{Size \& sign} & \textbf{Most} \\ \hline",
        r"\texttt{a\_b} & $\vert x\vert $ or $\Vert y\Vert $ & 5\% \\ \hline",
        r"[c] & a \textbar{} b &  \\ \hline",
        r"\end{tabular}",
    ]
    assert markup.dmoj_markdown(TABLE).startswith("The fields:\n\n| Name |")
    assert r"| ~\vert x\vert ~ or ~\Vert y\Vert ~ |" in markup.dmoj_markdown(TABLE)


def test_a_wide_table_wraps_in_tex():
    source = f"| n | Meaning |\n|---|---|\n| $$n$$ | {'word ' * 30} |\n"
    assert re.search(r"\{\|p\{[\d.]+cm\}\|p\{[\d.]+cm\}\|\}.*\n\$n\$ & word", markup.tex(source), re.DOTALL)


def test_a_table_in_a_block_of_code_stays_as_written():
    source = "```\n| a | b |\n|---|---|\n| $|x|$ | 1 |\n```\n"
    assert "| $|x|$ | 1 |" in markup.html(source)
    assert "<table" not in markup.html(source)


@pytest.mark.parametrize(
    "source",
    [
        "Let\n$$a + b$$\nhold.",
        "Let\n$$\na\n+ b\n$$\nhold.",
        "Let\n$$a + b$$,\nhold.",
        "Let $$a + b$$ hold.",
        "Let $$\na + b\n$$\n\nhold.",
        "- Let\n  $$a\n  + b$$\n  hold.",
    ],
)
def test_a_display_needs_no_blank_line_before_it(source):
    page = ElementTree.fromstring(f"<div>{markup.html(source)}</div>")
    assert [each.get("display") for each in page.iter(f"{MATHML}math")] == ["block"]
    assert re.sub(r"[\s,]", "", "".join(page.itertext())) == "Leta+bhold."
    assert re.search(r"Let\s\$\$a\s+\+ b\$\$", markup.tex(source))
    assert re.search(r'center">\$a\s+\+ b\$</p>', markup.cats_markup(source))
    assert re.search(r"\$\$ ?a \+ b ?\$\$", markup.dmoj_markdown(source))


def test_dmoj_keeps_a_sign_that_starts_a_line_of_a_display():
    assert markup.dmoj_markdown("$$a\n> b$$") == "$$a > b$$"
    assert markup.dmoj_markdown("> $$a\n> b$$") == "> $$a\n> b$$"


def test_a_title_stays_text_in_tex():
    title = "Я \\input{x}\n50% $a_b$ & #1--2"
    source = (exported("kattis", title=title) / "problem_statement" / "problem.en.tex").read_text("utf-8")
    assert source.splitlines()[:2] == [
        r"%% plainproblemname: Я \input{x} 50% $a_b$ & #1--2",
        r"\problemname{\textrm{Я \textbackslash{}input\{x\} 50\% \$a\_b\$ \& \#1-\/-2}}",
    ]
