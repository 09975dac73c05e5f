"""Reading a problem file's `MISTAKES`, each of which edits the text of its functions."""

import ast
import re
from collections.abc import Collection
from typing import Any

from rulejudge.define import Mistake
from rulejudge.define.imports import check_imports
from rulejudge.define.rewrite import compile_rewritten
from rulejudge.define.source import (
    PROGRAM_ENTRY,
    Edit,
    ProblemSource,
    is_definition,
    loaded_statements,
)
from rulejudge.runtime.errors import ProblemFileError


def read_mistakes(
    source: ProblemSource, mistakes: object, solutions: Collection[str] = (PROGRAM_ENTRY,)
) -> list[tuple[Mistake[Any], ProblemSource]]:
    """Each mistake with the source that it makes. It edits one of the solutions, or what those use."""
    if not isinstance(mistakes, list | tuple) or not all(isinstance(each, Mistake) for each in mistakes):
        cure = 'MISTAKES must be a list of `Mistake("name", old="...", new="...", advice="...")`'
        raise source.error(source.line_of("MISTAKES"), cure)
    spans = [source.span(statement) for statement in source.tree.body if is_definition(statement)]
    own_spans = [
        source.span(each) for each in source.statements_for(source.tree, solutions) if is_definition(each)
    ]
    spans = spans if source.is_program else own_spans
    found: dict[str, tuple[Mistake[Any], ProblemSource]] = {}
    for mistake in mistakes:
        texts = mistake.name, mistake.description, mistake.advice, mistake.old, mistake.new
        if not all(isinstance(each, str) for each in texts) or not re.fullmatch(r"[\w-]{1,60}", mistake.name):
            raise mistake_error(
                source, mistake, "needs a name of letters, digits and hyphens, and text for the rest"
            )
        if mistake.name in found:
            raise mistake_error(source, mistake, "is named twice; rename one")
        if not mistake.old or mistake.old == mistake.new:
            raise mistake_error(source, mistake, "changes nothing; give it `old=` and another `new=`")
        pattern = re.compile(re.escape(mistake.old))
        places = [match for span in spans for match in pattern.finditer(source.text, *span)]
        # A check often repeats a formula of `solve`, and is no place for a mistake.
        places = [match for span in own_spans for match in pattern.finditer(source.text, *span)] or places
        if len(places) != 1:
            lines = ", ".join(str(source.line_at(match.start())) for match in places)
            fault = (
                f"on lines {lines}; quote more of the one you mean"
                if places
                else f"in no {'function' if source.is_program else 'solution'}; copy it exactly"
            )
            raise mistake_error(source, mistake, f"finds {mistake.old!r} {fault}")
        edited = source.edited(Edit(*places[0].span(), mistake.new))
        try:
            check_imports(edited)
            compile_rewritten(loaded_statements(edited.parse()), is_native=True)
        except (ProblemFileError, SyntaxError) as error:
            raise mistake_error(source, mistake, f"spoils the code; fix its `new`: {error}") from None
        found[mistake.name] = mistake, edited
    return list(found.values())


def mistake_error(source: ProblemSource, mistake: Mistake[Any], fault: str) -> ProblemFileError:
    calls = (node for node in ast.walk(source.tree) if isinstance(node, ast.Call) and node.args)
    lines = [call.lineno for call in calls if getattr(call.args[0], "value", None) == mistake.name]
    return source.error(
        max(lines, default=source.line_of("MISTAKES")), f"the mistake {mistake.name!r} {fault}"
    )
