"""From a statement's Markdown to each judge's markup, and the templates that hold it."""

import re
from collections.abc import Callable
from html import escape
from typing import Any

import jinja2
import yaml
from latex2mathml.converter import convert as mathml
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.tree import SyntaxTreeNode
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.dollarmath.index import math_block_dollar

from rulejudge.runtime.printable import printable

TEX_ESCAPES = str.maketrans(
    {char: "\\" + char for char in "{}$&#%_"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
        "`": r"\textasciigrave{}",
    }
)
TEX_FRAMES = {
    "root": "%s",
    "inline": "%s",
    "softbreak": "%s\n",
    "paragraph": "%s\n\n",
    "hardbreak": "%s\\\\\n",
    "link": "%s",
    "image": "%s",
    "hr": "%s",
    "heading": "\\textbf{%s}\n\n",
    "blockquote": "\\begin{quote}\n%s\\end{quote}\n\n",
    "em": r"\emph{%s}",
    "strong": r"\textbf{%s}",
    "list_item": r"\item %s",
    "bullet_list": "\\begin{itemize}\n%s\\end{itemize}\n\n",
    "ordered_list": "\\begin{enumerate}\n%s\\end{enumerate}\n\n",
    "th": r"\textbf{%s}",
    "td": "%s",
}
TEX_LINE_CHARS = 80
TEX_LINE_CM = 14
"""The width of a table with rows longer than TEX_LINE_CHARS, which then wraps its cells."""
FORMULA = re.compile(r"(\$\$?)([^$]+)\1")
FENCE_OR_TABLE = re.compile(r"(?m)^ *```(?s:.*?)```|^(.*\|.*\n(?=.*\|)[ >|:]*-[-|: ]*$(?:\n.*\|.*)*)")


def tex_text(text: str) -> str:
    # Doubled signs would join into a dash or a quotation mark; in LuaTeX, even across an empty group.
    return re.sub(r"([-',])(?=\1)", r"\1\\/", text.translate(TEX_ESCAPES))


def tex_heading(text: str) -> str:
    # The sans-serif font of Kattis's headings has no Cyrillic.
    return tex_text(text) if text.isascii() else rf"\textrm{{{tex_text(text)}}}"


def tex(markdown: str) -> str:
    return _tex_node(SyntaxTreeNode(_parser().parse(_with_named_bars(markdown)))).rstrip() + "\n"


def _tex_node(node: SyntaxTreeNode) -> str:
    match node.type:
        case "text":
            return tex_text(node.content)
        case "code_inline":
            return rf"\texttt{{{tex_text(node.content)}}}"
        case "fence" | "code_block":
            lines = (rf"\texttt{{{tex_text(line).replace(' ', '~')}~}}" for line in node.content.splitlines())
            return "\\noindent" + "\\\\\n".join(lines) + "\n\n"
        case "math_inline":
            return f"${_bare_signs(node.content)}$"
        case "math_block":
            return f"$${_bare_signs(node.content.strip())}$$\n\n"
        case "math_inline_double":
            return f"$${_bare_signs(node.content.strip())}$$"
        case "table":
            return _tex_table([row.children for part in node.children for row in part.children])
    inside = "".join(map(_tex_node, node.children))
    # A blank line before a display would start a paragraph with nothing in it.
    return TEX_FRAMES[node.type] % inside.replace("\n\n$$", "\n$$")


def _tex_table(rows: list[list[SyntaxTreeNode]]) -> str:
    """A plain `tabular`, since judges differ in the packages that they load."""
    widths = [max(len(cell.children[0].content) for cell in column) + 2 for column in zip(*rows, strict=True)]
    if sum(widths) > TEX_LINE_CHARS:
        # By the roots of their lengths, so that a column of names still has room for one.
        weights = [width**0.5 for width in widths]
        columns = [f"p{{{TEX_LINE_CM * weight / sum(weights):.1f}cm}}" for weight in weights]
    else:
        columns = [str(cell.attrs.get("style", "left")).removeprefix("text-align:")[0] for cell in rows[0]]
    # A cell has no room for a display.
    cells = [[FORMULA.sub(r"$\2$", _tex_node(cell)) for cell in row] for row in rows]
    body = "".join(" & ".join(row) + " \\\\ \\hline\n" for row in cells)
    tabular = f"\\begin{{tabular}}{{|{'|'.join(columns)}|}}\n\\hline\n{body}\\end{{tabular}}\n"
    return f"\\begin{{center}}\n{tabular}\\end{{center}}\n\n"


def _bare_signs(formula: str) -> str:
    """The formula with `<` and `>` for their commands.

    Web renderers know `\\lt` and `\\gt`, and need them; LaTeX does not.
    """
    return re.sub(r"\\([lg])t(?![a-zA-Z])", lambda match: "<" if match[1] == "l" else ">", formula)


def html(markdown: str) -> Markup:
    """Markdown as HTML. Formulas become MathML, which needs no script, font or network."""
    return _with_formulas(markdown, mathml, lambda formula: mathml(formula, display="block"))


def cats_markup(markdown: str) -> Markup:
    """XHTML in which CATS itself renders whatever stands between dollar signs."""

    def display(formula: str) -> str:
        large = formula.replace(r"\frac", r"\dfrac")
        return f'<p style="text-align: center">${escape(large, quote=False)}$</p>'

    text = _with_formulas(markdown, lambda formula: f"${escape(formula, quote=False)}$", display)
    return Markup(str(text).replace("<table>", '<table border="1">'))


def _with_formulas(markdown: str, inline: Callable[[str], str], display: Callable[[str], str]) -> Markup:
    parser = _parser()
    parser.add_render_rule("math_inline", lambda _, tokens, at, *rest: inline(tokens[at].content))
    for rule in ("math_block", "math_inline_double"):
        parser.add_render_rule(rule, lambda _, tokens, at, *rest: display(tokens[at].content.strip()))
    return Markup(parser.render(_with_named_bars(markdown)))


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.use(dollarmath_plugin, allow_labels=False, double_inline=True)
    parser.block.ruler.at("math_block", _display_formula, {"alt": ["paragraph", "blockquote"]})
    return parser


def _display_formula(state: StateBlock, start: int, end: int, is_probe: bool) -> bool:
    """The plugin's rule for `$$`, made fit to end a paragraph: a probe must leave the state as it was."""
    line, tokens = state.line, len(state.tokens)
    is_found = math_block_dollar(allow_labels=False, allow_blank_lines=not is_probe)(state, start, end, False)
    if is_probe:
        state.line = line
        del state.tokens[tokens:]
    return is_found


def _with_named_bars(markdown: str) -> str:
    r"""The text with `\vert` for each bar in a table's formulas, where it would end the cell."""

    def named(formula: re.Match[str]) -> str:
        is_prices = formula[2] != formula[2].strip()  # As in "$5 | $6".
        return formula[0] if is_prices else formula[0].replace(r"\|", r"\Vert ").replace("|", r"\vert ")

    return FENCE_OR_TABLE.sub(lambda found: FORMULA.sub(named, found[1]) if found[1] else found[0], markdown)


def dmoj_markdown(markdown: str) -> str:
    """Markdown for DMOJ, which marks inline formulas with tildes, and needs blank lines around a table."""

    def marked(formula: re.Match[str]) -> str:
        if formula[1] == "$":
            return f"~{formula[2]}~"
        is_quoted = formula.string[: formula.start()].rpartition("\n")[2].lstrip().startswith(">")
        # A line of a display that starts with a plus would start a list.
        return formula[0] if is_quoted else " ".join(formula[0].split())

    def set_apart(found: re.Match[str]) -> str:
        return f"\n{found[1]}\n" if found[1] else found[0]

    return FORMULA.sub(marked, FENCE_OR_TABLE.sub(set_apart, _with_named_bars(markdown)))


def as_yaml(record: dict[str, Any]) -> str:
    # Long lines stay whole: not every judge's parser joins folded ones.
    return yaml.safe_dump(record, allow_unicode=True, sort_keys=False, width=float("inf"))


def render(template: str, **values: Any) -> str:
    """Fill in a file of `templates/`. In HTML and XML, every value is escaped."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=jinja2.select_autoescape(),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        html=html, cats=cats_markup, dmoj=dmoj_markdown, printable=printable, ascii=ascii
    )
    return environment.get_template(template).render(values)
