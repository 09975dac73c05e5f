"""What students are told of a function question, beside its docstring: its limits and its tolerance."""

from pathlib import Path

from rulejudge.define.declarations import Declarations
from rulejudge.define.scenarios import parameter_of
from rulejudge.define.sections import Section, sections
from rulejudge.define.source import ProblemSource
from rulejudge.define.statement import PHRASES, field_limit, shown_bound
from rulejudge.runtime.tolerance import Tolerance, figure_of
from rulejudge.schema.layout import Layout, format_of

FUNCTION_PHRASES = {
    "en": {
        "array": "an array of {dtype} with the shape `{shape}`",
        "list": "a list of {count} items",
        "range": "{least} to {most}",
        "each": ", each of them ",
        "is": "{name} is {what}.",
        "ties": "In no test does it matter which of several equally good choices is taken.",
        "tolerance": "A real is right if its error is at most {abs}, or at most {rel} of the true value.",
    },
    "ru": {
        "array": "массив {dtype} формы `{shape}`",
        "list": "список длины {count}",
        "range": "от {least} до {most}",
        "each": ", каждый элемент — ",
        "is": "{name} — {what}.",
        "ties": "Ни в одном тесте не важно, какой из нескольких равноценных вариантов выбран.",
        "tolerance": "Допустимая погрешность — {abs} или {rel} от точного значения.",
    },
}


def statement(source: ProblemSource, declared: Declarations, language: str) -> list[Section]:
    """The sections of the file's docstring, or of its translation."""
    text = declared.statements[language]
    return sections(text if text.startswith("# ") else f"# {Path(source.path).stem}\n\n{text}")


def limits(declared: Declarations, tolerance: Tolerance, language: str) -> list[str]:
    """Markdown sentences with each field's limits, the guarantees, the rule for ties and the tolerance."""
    common, own = PHRASES[language], FUNCTION_PHRASES[language]
    found = [_limit(layout, language) for layout in declared.layouts.values()]
    found += [*declared.guarantees, declared.ties or own["ties"]]
    if not declared.check:
        found.append(own["tolerance"].format(abs=figure_of(tolerance.abs), rel=figure_of(tolerance.rel)))
    return [*found, common["stable" if declared.is_stable else "fair"]]


def _limit(layout: Layout, language: str) -> str:
    phrases, parameter = FUNCTION_PHRASES[language], parameter_of(layout)
    [*_, block] = format_of([layout])
    values = field_limit(block, layout.name, layout.field, language)
    if not layout.axes:
        return values
    levels = []
    for axis in layout.axes[: parameter.list_depth] if parameter.dtype else layout.axes:
        if length := layout.length_fields.get(axis.lengths or str(axis.size)):
            count = phrases["range"].format(least=shown_bound(length.least), most=shown_bound(length.most))
        else:
            count = shown_bound(axis.size)
        levels.append(phrases["list"].format(count=count))
    if parameter.dtype:
        shape = f"({', '.join(parameter.shape)}{'' if parameter.shape[1:] else ','})"
        levels.append(phrases["array"].format(dtype=parameter.dtype.rstrip("_"), shape=shape))
    return (
        f"{phrases['is'].format(name=shown_bound(layout.name), what=phrases['each'].join(levels))} {values}"
    )
