"""The modules that a problem file may import, and what to do without the others."""

import ast

from rulejudge.arithmetic.arrays import module_names
from rulejudge.define.source import DECLARING_WORDS, OUR_MODULE, RUNNING_WORDS, ProblemSource, is_main
from rulejudge.define.standard_library import MODULES

CURES = {
    "numpy scipy sklearn pandas torch statistics decimal mpmath": "has numbers of its own, which no proof "
    "can follow; write it with lists and `math`, or with what the manual lists of NumPy, "
    "and give the other version to `pack --accepted`",
    "random secrets time datetime os uuid": "would give an input more than one answer; "
    "put whatever is random into the input",
}


def check_imports(source: ProblemSource) -> None:
    """Refuse an import that no proof could follow, wherever in the file it stands."""
    statements = (each for each in source.tree.body if not is_main(each))
    for node in (node for statement in statements for node in ast.walk(statement)):
        if isinstance(node, ast.ImportFrom) and node.module == OUR_MODULE and node in source.tree.body:
            _check_our_words(source, node)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            modules = (
                [node.module or "."] if isinstance(node, ast.ImportFrom) else [a.name for a in node.names]
            )
            for module in modules:
                if module not in MODULES and module not in module_names():
                    raise source.error(node.lineno, _refusal(module))


def _check_our_words(source: ProblemSource, node: ast.ImportFrom) -> None:
    words = (*DECLARING_WORDS, *RUNNING_WORDS)
    for alias in node.names:
        if alias.asname or alias.name not in (*words, "*"):
            fault = f"a problem file imports only these, under their own names: {', '.join(words)}"
            raise source.error(alias.lineno, fault)


def _refusal(module: str) -> str:
    package = module.partition(".")[0]
    if package == "rulejudge":
        return f"write `from {OUR_MODULE} import ...`, at the top of the file"
    other = f"cannot be imported; a problem is one file, which may use numpy, {', '.join(MODULES[:-1])}"
    package = "random" if "random" in module else package
    return f"`{module}` " + next((cure for names, cure in CURES.items() if package in names.split()), other)
