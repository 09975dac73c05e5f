"""A problem file's statement, with the input and the constraints written from its declarations."""

import re

from rulejudge.define import Rows
from rulejudge.define.declarations import Declarations
from rulejudge.define.sections import Section, sections
from rulejudge.define.source import ProblemSource
from rulejudge.schema.bounds import Bound
from rulejudge.schema.fields.base import Field
from rulejudge.schema.structures import STRUCTURES

HEADINGS = {
    "input": r"input( format| data)?|(формат )?(ввода?|входн\w+ (данн|файл)\w*)",
    "output": r"output( format| data)?|(формат )?(вывода?|выходн\w+ (данн|файл)\w*)",
    "constraints": r"constraints|limits|ограничения",
}
PHRASES = {
    "en": {
        "input": "Input",
        "output": "Output",
        "constraints": "Constraints",
        "first": "The first line holds {fields}.",
        "next": "The next line holds {fields}.",
        "rows": "Each of the next {count} lines holds {fields}.",
        "and": " and ",
        "in each row": " in each line",
        "fair": "The tests are chosen so that ordinary 64-bit floating-point arithmetic is enough. "
        "No epsilon is needed, but one of $10^{-12}$ or finer, in a denominator or a comparison, does no "
        "harm. Coarser ones can fail.",
        "stable": "Numerical stability matters. Ordinary 64-bit floating-point arithmetic is enough for a "
        "stable formula, but the naive one can overflow, underflow or lose its digits to cancellation. "
        "Add no epsilon: even a tiny one can fail.",
        "ties": "In no test does it matter how a tie is broken.",
        "sample": "The sample does not keep these limits; all other tests do.",
    },
    "ru": {
        "input": "Входные данные",
        "output": "Выходные данные",
        "constraints": "Ограничения",
        "first": "Первая строка содержит {fields}.",
        "next": "Следующая строка содержит {fields}.",
        "rows": "Каждая из следующих {count} строк содержит {fields}.",
        "and": " и ",
        "in each row": " в каждой строке",
        "fair": "Тесты подобраны так, что обычной 64-битной арифметики достаточно. "
        "Поправки не нужны, но поправка не больше $10^{-12}$ в знаменателе или сравнении не повредит. "
        "Более грубая может привести к ошибке.",
        "stable": "Важна численная устойчивость. Для устойчивой формулы достаточно обычной 64-битной "
        "арифметики, а наивная может привести к переполнению, исчезновению порядка или потере точности "
        "при вычитании близких чисел. Не добавляйте поправок: даже очень малая может привести к ошибке.",
        "ties": "Ни в одном тесте не важно, как разрешается ничья.",
        "sample": "Пример не соблюдает эти ограничения; остальные тесты соблюдают.",
    },
}


def statement(
    source: ProblemSource, declared: Declarations, language: str, is_sample_legal: bool
) -> list[Section]:
    phrases, text = PHRASES[language], declared.statements[language]
    is_original = language == next(iter(declared.statements))
    line = 1 if is_original else source.line_of("TRANSLATIONS")
    if not text.startswith("# "):
        raise source.error(line, "the statement must start with its title, as `# Title`")
    story, *others = sections(text)
    own: dict[str, Section] = {}
    for section in others:
        role = next((each for each in HEADINGS if re.fullmatch(HEADINGS[each], section.heading, re.I)), None)
        if role and role not in own:
            own[role] = section
        else:  # Judges have no place for other sections, so each joins the one before it.
            last = next(reversed(own), None)
            extended = (own[last] if last else story).ending_with(f"**{section.heading}**", section.markdown)
            story, own = (story, own | {last: extended}) if last else (extended, own)
    if "output" not in own:
        raise source.error(
            line, f"the statement must say what to print, in a section `## {phrases['output']}`"
        )
    if not is_original and "constraints" not in own and (declared.ties or declared.guarantees):
        cure = f"give it a section `## {phrases['constraints']}` that holds the limits and those sentences"
        raise source.error(line, f"the sentences of TIES and `require` are not translated; {cure}")

    given = " ".join(_described(block, place == 0, language) for place, block in enumerate(declared.format))
    limits = "\n".join(
        f"- {field_limit(block, name, field, language)}" for block, name, field in declared.fields()
    )
    derived = Section(phrases["constraints"], limits).ending_with(" ".join(declared.guarantees))
    notes = [
        phrases["stable" if declared.is_stable else "fair"],
        "" if declared.ties else phrases["ties"],
        "" if is_sample_legal else phrases["sample"],
    ]
    return [
        story.ending_with(declared.ties if is_original else ""),
        own.get("input", Section(phrases["input"], given)),
        own["output"],
        own.get("constraints", derived).ending_with(" ".join(filter(None, notes))),
    ]


def shown_bound(value: Bound) -> str:
    """Judges' renderers know little TeX, so only letters and numbers are set as formulas."""
    text = f"{value:.15f}".rstrip("0").rstrip(".") if isinstance(value, float) else str(value)
    return f"${text}$" if re.fullmatch(r"[a-zA-Z]|-?[0-9.]+", text) else f"`{text}`"


def _described(block: Rows, is_first: bool, language: str) -> str:
    phrases, parts = PHRASES[language], []
    for name, field in block.fields.items():
        phrase = field.noun_phrase(language)
        parts.append(phrase.format(name=shown_bound(name), count=shown_bound(field.count or 1)))
    fields = phrases["and"].join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
    key = "first" if is_first else "next" if block.is_line else "rows"
    return phrases[key].format(fields=fields, count=shown_bound(block.count))


def field_limit(block: Rows, name: str, field: Field, language: str) -> str:
    """The sentences with a field's bounds and its structure."""
    template = "".join(field.PHRASES[language][key] for key in field.limit_phrases(block.is_alone(name)))
    text = template.format(name=shown_bound(name), **field.phrase_arguments(shown_bound))
    sentences = [f"{text[0].upper()}{text[1:]}."]
    if field.structure:
        where = "" if block.is_line or field.count is None else PHRASES[language]["in each row"]
        sentences.append(
            STRUCTURES[field.structure].PHRASES[language].format(name=shown_bound(name), where=where)
        )
    return " ".join(sentences)
