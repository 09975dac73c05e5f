"""A problem file's kind of input: its format, its guarantees, and its own way to fix a drawn one."""

from collections.abc import Mapping
from itertools import repeat
from typing import Any, ClassVar, Self

from rulejudge.arithmetic.numbers import Arithmetic
from rulejudge.arithmetic.signals import Signal
from rulejudge.define import Input, Rows
from rulejudge.define.algorithm import MAX_STEPS, describe_error, line_of, namespace
from rulejudge.define.arguments import call_with_fields
from rulejudge.define.declarations import Declarations
from rulejudge.define.prover import BrokenGuaranteeError, Prover
from rulejudge.runtime.errors import NoAnswerError
from rulejudge.schema.bounds import evaluate
from rulejudge.schema.edit import changed_input
from rulejudge.schema.limits import Violation
from rulejudge.schema.ragged import Ragged


class FileInput(Input):
    NEEDS_ROWS = False
    _DECLARED: ClassVar[Declarations]
    _PROVER: ClassVar[Prover]

    @property
    def broken_limits(self) -> list[Violation]:
        """The broken limits, with a fatal one for a field that has no column or no whole number of rows.

        A teacher's counts may come to 0 in ways that no text can express, and so no parser reads.
        """
        fields = self.fields()
        for block, name, kind in self.declared():
            rows = evaluate(block.count, fields)
            has_columns = block.counters_of(name) or kind.width(fields) >= 1
            if not has_columns or not isinstance(rows, int) or rows < 0:
                return [Violation(f"{name} has no column, or no whole number of rows", fatal=True)]
        return super().broken_limits

    @property
    def violations(self) -> list[Violation]:
        if self.broken_limits or not self._DECLARED.guarantees:
            return self.broken_limits
        try:
            self._PROVER.prove(self)
        except BrokenGuaranteeError as error:
            return [Violation(str(error), fatal=True)]
        except NoAnswerError:
            pass
        return []

    def repaired(self) -> Self:
        if self._DECLARED.repair is None:
            return self
        source, names = self._PROVER.source, namespace(Arithmetic(), repeat(True, MAX_STEPS), requires=False)
        try:
            exec(self._DECLARED.repair, names)
            changes = {} if (returned := self._call_repair(names)) is None else returned
            if not isinstance(changes, Mapping) or not changes.keys() <= self.fields().keys():
                raise TypeError('`repair` must return the fields that it changes, as in `{"x": sorted(x)}`')
            return self._with_repairs(changes)
        except (Exception, Signal) as error:
            line = line_of(error) or source.line_of("repair") or source.input_line
            raise source.error(line, describe_error(error)) from None

    def _call_repair(self, names: Mapping[str, Any]) -> Any:
        return call_with_fields(names["repair"], self, Arithmetic())

    def _with_repairs(self, changes: Mapping[str, Any]) -> Self:
        blocks = {name: block for block, name, _ in self.declared()}
        return changed_input(
            self, {name: _stored(blocks[name], name, value) for name, value in changes.items()}
        )


def _stored(block: Rows, name: str, value: Any) -> Any:
    kind = block.fields[name]
    if block.is_ragged(name):
        return Ragged.of(list(map(kind.from_argument, value)), kind.dtype)
    table = kind.from_argument(value)
    return table if table.ndim else table.item()


def input_kind(declared: Declarations, prover: Prover, base: type[FileInput] = FileInput) -> type[FileInput]:
    """The class of a question's inputs."""
    given = {"FORMAT": declared.format, "_DECLARED": declared, "_PROVER": prover}
    sizes = type("Sizes", (Input,), {"FORMAT": declared.format}).sizes()  # type: ignore[attr-defined]
    fields = {name: Any for _, name, _ in declared.fields() if name not in sizes}
    return type(base.__name__, (base,), {**given, "__annotations__": fields})
