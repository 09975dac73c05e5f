"""A problem's statement in one language, with the pack's tolerance and the setter's choices filled in."""

from decimal import Decimal
from typing import NamedTuple

from rulejudge.arithmetic.digits import solution_digits, solution_significant_digits
from rulejudge.define.sections import Section
from rulejudge.exporting.settings import INPUT_FILE, OUTPUT_FILE, ExportSettings
from rulejudge.packs.manifest import Pack

PHRASES = {
    "en": {
        "absolute": "A real number is right if it differs from the true value by at most ${absolute}$.",
        "relative": "A real number is right if its relative error is at most ${relative}$.",
        "either": "A real number is right if its absolute error is at most ${absolute}$, "
        "or its relative error is at most ${relative}$.",
        "decimals": "Printing ${decimals}$ or more digits after the decimal point is enough.",
        "significant": "Printing ${significant}$ or more significant digits is enough; an exponent, "
        "as in `1.5e-20`, is allowed.",
        "decimals or significant": "Printing ${decimals}$ or more digits after the decimal point, "
        "or ${significant}$ or more significant digits, is enough.",
        "not unique": "If several outputs are right, any of them is accepted.",
        "read": f"Read the input from the file `{INPUT_FILE}`.",
        "write": f"Write the output to the file `{OUTPUT_FILE}`.",
        "limits": "Time limit: {seconds} s. Memory limit: {megabytes} MB.",
        "sample_input": "Sample input",
        "sample_output": "Sample output",
    },
    "ru": {
        "absolute": "Вещественное число считается верным, если отличается от истинного не более чем на "
        "${absolute}$.",
        "relative": "Вещественное число считается верным, если его относительная погрешность не больше "
        "${relative}$.",
        "either": "Вещественное число считается верным, если его абсолютная погрешность не больше "
        "${absolute}$ или относительная не больше ${relative}$.",
        "decimals": "Достаточно выводить ${decimals}$ или более знаков после десятичной точки.",
        "significant": "Достаточно выводить ${significant}$ или более значащих цифр; допустима запись "
        "вида `1.5e-20`.",
        "decimals or significant": "Достаточно выводить ${decimals}$ или более знаков после десятичной точки "
        "либо ${significant}$ или более значащих цифр.",
        "not unique": "Если верных ответов несколько, принимается любой из них.",
        "read": f"Входные данные читайте из файла `{INPUT_FILE}`.",
        "write": f"Ответ запишите в файл `{OUTPUT_FILE}`.",
        "limits": "Ограничение времени: {seconds} с. Ограничение памяти: {megabytes} МБ.",
        "sample_input": "Пример входных данных",
        "sample_output": "Пример выходных данных",
    },
}


class Statement(NamedTuple):
    language: str
    title: str
    """The title as plain text, never markup."""
    story: str
    input: Section
    output: Section
    constraints: Section
    phrases: dict[str, str]

    @property
    def limits(self) -> str:
        return self.phrases["limits"]

    def sections(self) -> list[Section]:
        return [self.input, self.output, self.constraints]


def load_statement(pack: Pack, language: str, settings: ExportSettings) -> Statement:
    problem = pack.problem
    story, given, wanted, constraints = problem.statement(language)

    figures = {
        "absolute": _tex_number(pack.tolerance.abs),
        "relative": _tex_number(pack.tolerance.rel),
        "decimals": solution_digits(pack.tolerance),
        "significant": solution_significant_digits(pack.tolerance),
        "seconds": settings.time_limit,
        "megabytes": settings.memory_limit,
    }
    phrases = {key: phrase.format_map(figures) for key, phrase in PHRASES[language].items()}
    wanted = wanted.ending_with(" ".join(phrases[key] for key in _rules_for_output(pack)))
    if settings.files:
        given, wanted = given.ending_with(phrases["read"]), wanted.ending_with(phrases["write"])
    title = settings.title or story.heading
    return Statement(language, title, story.markdown, given, wanted, constraints, phrases)


def _rules_for_output(pack: Pack) -> list[str]:
    """The keys of the phrases that say which outputs are right."""
    keys = ["not unique"] if pack.ways_to_vary() else []
    if not any(pack.question.read_answer(pack.read_test(test)).reals for test in pack.scored):
        return keys
    if not pack.tolerance.rel:
        error, digits = "absolute", "decimals"
    elif not pack.tolerance.abs:
        error, digits = "relative", "significant"
    else:
        error, digits = "either", "decimals or significant"
    # A check has its own rule, which the teacher's text gives.
    return [*keys, digits] if pack.question.comparator.check else [*keys, error, digits]


def _tex_number(value: Decimal) -> str:
    exponent = value.adjusted()
    if exponent >= -9:
        return f"{value:f}"
    mantissa = value.scaleb(-exponent)
    return f"10^{{{exponent}}}" if mantissa == 1 else rf"{mantissa:f} \cdot 10^{{{exponent}}}"
