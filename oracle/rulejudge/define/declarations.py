"""Reading what a problem file declares. Each fault is named with its line and its cure."""

import ast
import dataclasses
import difflib
import inspect
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from types import CodeType
from typing import Any, NamedTuple

from rulejudge import define
from rulejudge.arithmetic.numbers import Arithmetic
from rulejudge.arithmetic.signals import Signal
from rulejudge.define import Mistake, Rows
from rulejudge.define.algorithm import MAX_STEPS, describe_error, line_of, namespace
from rulejudge.define.format_checks import checked_format
from rulejudge.define.imports import check_imports
from rulejudge.define.named_mistakes import read_mistakes
from rulejudge.define.options import Options, options_of
from rulejudge.define.rewrite import compile_rewritten
from rulejudge.define.source import (
    DECLARING_WORDS,
    ProblemSource,
    is_decorator,
    loaded_statements,
)
from rulejudge.runtime.functions.calls import Call, Parameter
from rulejudge.runtime.scoring import TOTAL_POINTS
from rulejudge.runtime.tolerance import Tolerance
from rulejudge.schema.fields.base import Field
from rulejudge.schema.layout import Layout

LANGUAGES = ("en", "ru")
OPTIONAL_PARTS = ("SAMPLE", "TIES", "MISTAKES", "TRANSLATIONS", "repair")


class CheckFunction(NamedTuple):
    name: str
    parameters: Sequence[str]


@dataclass(frozen=True)
class Declarations:
    format: Sequence[Rows]
    statements: Mapping[str, str]
    """The Markdown in each language, the docstring's first."""
    sample: str | None
    ties: str
    guarantees: Mapping[str, int]
    """The line of each `require`, by its sentence."""
    mistakes: Sequence[tuple[Mistake[Any], ProblemSource]]
    parameters: Sequence[str]
    """The fields that `solve` takes."""
    repair: CodeType | None
    """The code that defines the function `repair`, if the file has one."""
    tolerance: Tolerance | None
    check: CheckFunction | None
    is_stable: bool
    """Whether a correct solution must be about as accurate as `solve`."""
    layouts: Mapping[str, Layout] = dataclasses.field(default_factory=dict)
    """The layout of each input of a function question. The rest is for such questions too."""
    points: float = TOTAL_POINTS
    repair_call: Call | None = None
    check_parameters: Sequence[Parameter] = ()

    def fields(self) -> Iterator[tuple[Rows, str, Field]]:
        return ((block, name, field) for block in self.format for name, field in block.fields.items())


def declared_names(source: ProblemSource) -> dict[str, Any]:
    """All that the file defines, once it has been run."""
    check_imports(source)
    names = _executed(source)
    _check_misspelt_names(source, names)
    for name in ("SAMPLE", "TIES"):
        if not isinstance(names.get(name) or "", str):
            raise source.error(source.line_of(name), f"{name} must be text")
    return names


def read_declarations(source: ProblemSource) -> Declarations:
    """The declarations of a program."""
    names = declared_names(source)
    for name, example in [
        ("INPUT", 'INPUT = [Line(m=Int(1, 9)), Rows("m", x=Real(0, 1))]'),
        ("solve", "def solve(m, x)"),
    ]:
        if name not in names:
            cure = f"write one such as `{example}`, give a function `@given`, or start from `rulejudge new`"
            raise source.error(0, f"it has no `{name}`; {cure}")
    format = checked_format(source, names["INPUT"])
    fields = [name for block in format for name in block.fields]
    if not inspect.isgeneratorfunction(inspect.unwrap(names["solve"])):
        cure = '`solve` must yield each line of output, as in `yield reals("the means", means)`'
        raise source.error(source.line_of("solve"), cure)
    options = _options(source, names)
    ties, sentences = options.ties or names.get("TIES") or "", guarantees(source, names)
    return Declarations(
        format,
        statements(source, names.get("TRANSLATIONS", {})),
        names.get("SAMPLE"),
        ties,
        sentences,
        read_mistakes(source, names.get("MISTAKES", [])),
        parameters(source, names, "solve", fields),
        repair_code(source, names, options, fields),
        options.tolerance,
        check_function(source, names, options, fields),
        options.stable,
    )


def _options(source: ProblemSource, names: Mapping[str, Any]) -> Options:
    for function in source.tree.body:
        if isinstance(function, ast.FunctionDef) and names.get("question") is None:
            for place, decorator in enumerate(function.decorator_list):
                if is_decorator(decorator, "question") and (place or function.name != "solve"):
                    raise source.error(
                        decorator.lineno, "`@question` goes on `solve`, as its first decorator"
                    )
    options = options_of(names["solve"])
    if options.points is not None or options.asks_for:
        cure = "`points` and `asks_for` are for function questions; give a program's groups `pack --points`"
        raise source.error(source.line_of("solve"), cure)
    if options.ties and names.get("TIES"):
        raise source.error(source.line_of("TIES"), "`ties=` and TIES both give the rule; delete one")
    if options.repair and names.get("repair", options.repair) is not options.repair:
        raise source.error(source.line_of("repair"), "`repair=` names another function; delete one")
    return options


def _name_of(source: ProblemSource, names: Mapping[str, Any], function: object, keyword: str) -> str:
    """The name under which the file defines a function that `@question` is given."""
    name = getattr(function, "__name__", "")
    if not inspect.isfunction(inspect.unwrap(function)) or names.get(name) is not function:  # type: ignore[arg-type]
        raise source.error(
            source.line_of(source.entry), f"`{keyword}=` must name a function that has a `def` above"
        )
    return name


def repair_code(
    source: ProblemSource, names: Mapping[str, Any], options: Options, fields: Sequence[str]
) -> CodeType | None:
    """The code that defines `repair`, if there is one."""
    name = _name_of(source, names, options.repair, "repair") if options.repair else "repair"
    if name not in names:
        return None
    parameters(source, names, name, fields)
    alias = ast.parse(f"repair = {name}").body
    return compile_rewritten([*source.algorithm(source.parse(), name), *alias], is_native=True)


def check_function(
    source: ProblemSource, names: Mapping[str, Any], options: Options, fields: Sequence[str]
) -> CheckFunction | None:
    """The function that `check=` names, if there is one."""
    if options.check is None:
        return None
    name = _name_of(source, names, options.check, "check")
    for taken in {"found", "expected"}.intersection(fields):
        raise source.error(source.input_line, f"a check takes `{taken}`, so give that field another name")
    taken_names = parameters(source, names, name, ["found", "expected", *fields])
    if "found" not in taken_names or inspect.isgeneratorfunction(options.check):
        raise source.error(
            source.line_of(name), f"`{name}` must take `found`, and `assert` what is true of it"
        )
    if source.entry in source.functions_used_by(name):
        raise source.error(
            source.line_of(name), f"`{name}` must not call `{source.entry}`; take its answer as `expected`"
        )
    return CheckFunction(name, taken_names)


def _check_misspelt_names(source: ProblemSource, names: Mapping[str, Any]) -> None:
    """Refuse a misspelt name of an optional part, which would otherwise be dropped in silence."""
    read = {
        node.id
        for node in ast.walk(source.tree)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
    }
    missing = {part.lower(): part for part in OPTIONAL_PARTS if part not in names}
    # Nothing uses a question either, and it may well be called `sample`.
    decorated = {
        each.name for each in source.tree.body if isinstance(each, ast.FunctionDef) and each.decorator_list
    }
    for name in (name for name in names if name not in read and name not in decorated):
        for close in difflib.get_close_matches(name.lower(), missing, n=1, cutoff=0.8):
            raise source.error(source.line_of(name), f"nothing uses `{name}`; rename it `{missing[close]}`")


def _executed(source: ProblemSource) -> dict[str, Any]:
    names = namespace(Arithmetic(), repeat(True, MAX_STEPS), False, may_print=not source.is_program)
    names["__builtins__"] |= {word: getattr(define, word) for word in DECLARING_WORDS}
    try:
        exec(compile_rewritten(loaded_statements(source.parse()), is_native=True), names)
    except SyntaxError as error:
        raise source.error(error.lineno or 0, f"this is not Python: {error.msg}") from None
    except (Exception, Signal, SystemExit) as error:
        raise source.error(line_of(error), describe_error(error).replace(".__init__()", "")) from None
    return names


def parameters(
    source: ProblemSource, names: Mapping[str, Any], function: str, fields: Sequence[str]
) -> list[str]:
    """The fields that a function takes."""
    signature = inspect.signature(names[function]).parameters.values()
    for each in signature:
        if each.name not in fields and each.default is each.empty and each.kind is not each.VAR_KEYWORD:
            fault = f"`{function}` takes `{each.name}`, which {source.input_name} does not declare"
            raise source.error(source.line_of(function), f"{fault}; its fields are {', '.join(fields)}")
    takes_all = any(each.kind is each.VAR_KEYWORD for each in signature)
    return [name for name in fields if takes_all or name in (each.name for each in signature)]


def guarantees(source: ProblemSource, names: Mapping[str, Any]) -> dict[str, int]:
    """The sentence of each `require`, with its line."""
    calls = [node for statement in source.algorithm(source.tree) for node in ast.walk(statement)]
    sentences = {}
    for call in calls:
        if isinstance(call, ast.Call) and getattr(call.func, "id", None) == "require":
            given = [*call.args[1:], *(each.value for each in call.keywords if each.arg == "sentence"), None][
                0
            ]
            sentence = names.get(given.id) if isinstance(given, ast.Name) else getattr(given, "value", None)
            if not isinstance(sentence, str):
                cure = 'give `require` a fixed sentence, as in `require(total > 0, "The total is positive.")`'
                raise source.error(call.lineno, cure)
            sentences[sentence] = call.lineno
    return dict(sorted(sentences.items(), key=lambda pair: pair[1]))


def statements(source: ProblemSource, translations: object) -> dict[str, str]:
    """The statement in each language, the docstring's first."""
    text = ast.get_docstring(source.tree)
    if not text:
        raise source.error(1, 'the file must start with its statement, as a docstring: """# Title ..."""')
    written = source.text[slice(*source.span(source.tree.body[0]))]
    if written.startswith(('"""', "'''")) and "\\\\" not in written and re.search(r"\\[a-zA-Z]", written):
        # Python would take the `\f` of `\frac` for a form feed.
        text = inspect.cleandoc(written[3:-3].removeprefix("\\"))
    prose = re.sub(r"\$+[^$]*\$+|`[^`]*`", "", text)
    language = "ru" if len(re.findall("[а-яё]", prose)) > len(re.findall("[a-z]", prose)) else "en"
    is_sound = isinstance(translations, dict) and all(isinstance(each, str) for each in translations.values())
    if (
        not isinstance(translations, dict)
        or not is_sound
        or not set(translations) <= set(LANGUAGES) - {language}
    ):
        other = next(each for each in LANGUAGES if each != language)
        raise source.error(
            source.line_of("TRANSLATIONS"), f'write `TRANSLATIONS = {{"{other}": r"""# Title ..."""}}`'
        )
    return {language: text} | {each: inspect.cleandoc(other) for each, other in translations.items()}
