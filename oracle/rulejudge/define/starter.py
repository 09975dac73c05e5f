"""The code that students start from: stubs of what is asked for, and the public scenarios."""

import ast
import builtins
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from itertools import groupby
from textwrap import indent
from typing import NamedTuple

from rulejudge.define.names import bound_names
from rulejudge.define.pasting import NUMPY_IMPORT, runnable_scenario
from rulejudge.define.source import DECLARING_WORDS, ProblemSource, is_definition, loaded_statements
from rulejudge.runtime.functions.calls import Call

INDENT = "    "
STUB_BODY = "raise NotImplementedError"


class QuestionCode(NamedTuple):
    """One question's part of the starter, less whatever an earlier part has defined."""

    stubs: str
    scenario: str


class Starter(NamedTuple):
    imports: str
    questions: Mapping[str, QuestionCode]


class Piece(NamedTuple):
    """A top-level statement of the starter."""

    text: str
    needs: Sequence[str] = ()
    """The names that must be defined before it."""

    @property
    def is_import(self) -> bool:
        return self.text.startswith(("import ", "from "))

    @property
    def is_definition(self) -> bool:
        return self.text.startswith(("def ", "class ", "@"))


def starter_of(source: ProblemSource, calls: Sequence[Call]) -> Starter:
    """The starter for the questions of a file. Each name is defined once, where it is first needed."""
    scenarios = {call.name: list(_statements(call.scenario)) for call in calls}
    public = {
        name: piece
        for statements in scenarios.values()
        for node, piece in statements
        for name in bound_names(node)
    }
    nodes = (each for statements in scenarios.values() for node, _ in statements for each in ast.walk(node))
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    interface = _Interface(source, {name for call in calls for name in call.asks_for}, public, attributes)
    uses_numpy = any(parameter.dtype for call in calls for parameter in call.parameters)
    written = dict.fromkeys(interface.future_imports + ([NUMPY_IMPORT] if uses_numpy else []))
    imports = list(written)

    def new_code(pieces: Iterable[Piece]) -> str:
        new = {piece.text: piece for piece in pieces if piece.text not in written}
        written.update(dict.fromkeys(new))
        imports.extend(text for text, piece in new.items() if piece.is_import)
        return _joined(piece for piece in new.values() if not piece.is_import)

    questions = {
        call.name: QuestionCode(
            new_code(interface.pieces(call.asks_for, set())),
            new_code(piece for _, piece in scenarios[call.name]),
        )
        for call in calls
    }
    return Starter("\n".join(imports), questions)


def _statements(scenario: str) -> Iterator[tuple[ast.stmt, Piece]]:
    source = ProblemSource("", runnable_scenario(scenario))
    for node in source.tree.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from ((node, piece) for _, piece in _single_imports(node))
        else:
            yield node, Piece(source.text[slice(*source.span(node))], _names_in(node))


def _joined(pieces: Iterable[Piece]) -> str:
    blocks = []
    for is_apart, group in groupby(pieces, lambda piece: piece.is_definition):
        texts = [piece.text for piece in group]
        blocks += texts if is_apart else ["\n".join(texts)]
    return "\n\n\n".join(blocks)


class _Interface:
    """What a student may see of a file's names.

    Nothing is copied unless a signature reaches it, and a signature loses any part that reaches a
    supporting function: a decorator or an annotation is dropped, and a default becomes `...`.
    """

    def __init__(
        self, source: ProblemSource, asked: set[str], public: Mapping[str, Piece], attributes: set[str]
    ) -> None:
        """Index the file's names. The scenarios define what is `public`, and use those `attributes`."""
        self._source, self._asked, self._attributes = source, asked, attributes
        statements = list(loaded_statements(source.tree))
        self._nodes = {name: node for node in statements for name in bound_names(node)}
        imports = [
            pair
            for node in statements
            if isinstance(node, ast.Import | ast.ImportFrom)
            for pair in _single_imports(node)
        ]
        self.future_imports = [piece.text for _, piece in imports if "__future__" in piece.text]
        self._star_imports = [piece for name, piece in imports if name == "*"]
        self._whole = {name: piece for name, piece in [*imports, *public.items()] if name not in asked}
        self._changed = _changed_names(statements)
        self._inherited = set(self._ancestors(asked))

    def pieces(self, names: Iterable[str], seen: set[str]) -> Iterator[Piece]:
        """The statements that define the names, each after those that it needs."""
        for name in names:
            if name in seen:
                continue
            seen.add(name)
            if name in self._whole or (name in self._nodes and self._is_shown(name)):
                piece = self._whole.get(name) or self._piece(self._nodes[name])
                yield from self.pieces(piece.needs, seen)
                yield piece
            elif name not in self._nodes and not hasattr(builtins, name):
                yield from self._star_imports

    def _ancestors(self, names: Iterable[str]) -> Iterator[str]:
        for name in names:
            if isinstance(node := self._nodes.get(name), ast.ClassDef):
                bases = [each for each in _names_in(*node.bases) if each != name]
                yield from [*bases, *self._ancestors(bases)]

    def _is_shown(self, name: str) -> bool:
        if name in self._asked or name in self._whole:
            return True
        node = self._nodes.get(name)
        if node is None:
            return name not in DECLARING_WORDS and name not in self._changed
        if isinstance(node, ast.ClassDef):
            return name in self._inherited or _is_record(node)
        if isinstance(node, ast.Assign | ast.AnnAssign) and name not in self._changed:
            is_function = any(isinstance(each, ast.Lambda) for each in ast.walk(node))
            needs = set(_names_in(node)) - bound_names(node)
            return not is_function and needs.isdisjoint(self._asked) and all(map(self._is_shown, needs))
        return False

    def _can_show(self, node: ast.expr | None) -> bool:
        return node is None or all(map(self._is_shown, _names_in(node)))

    def _piece(self, node: ast.stmt) -> Piece:
        if isinstance(node, ast.FunctionDef):
            return self._function(node)
        if isinstance(node, ast.ClassDef):
            return self._class(node, has_methods=node.name in self._asked | self._inherited)
        return Piece(self._source.text[slice(*self._source.span(node))], _names_in(node))

    def _function(self, node: ast.FunctionDef) -> Piece:
        header = deepcopy(node)
        arguments = header.args
        arguments.defaults = list(map(self._default, arguments.defaults))
        arguments.kw_defaults = [each and self._default(each) for each in arguments.kw_defaults]
        for argument in ast.walk(arguments):
            if isinstance(argument, ast.arg) and not self._can_show(argument.annotation):
                argument.annotation = None
        header.returns = header.returns if self._can_show(header.returns) else None
        return self._definition(header, [Piece(STUB_BODY)], "\n")

    def _default(self, value: ast.expr) -> ast.expr:
        return value if self._can_show(value) else ast.Constant(...)

    def _class(self, node: ast.ClassDef, has_methods: bool) -> Piece:
        members = {
            each: self._function(each) if isinstance(each, ast.FunctionDef) else self._class(each, True)
            for each in node.body
            if has_methods and isinstance(each, ast.FunctionDef | ast.ClassDef) and not _is_private(each.name)
        }
        needed = self._attributes.union(*(piece.needs for piece in members.values()))
        fields = [
            self._field(each)
            for each in node.body
            if isinstance(each, ast.Assign | ast.AnnAssign)
            and (bound_names(each) & needed or _is_public_field(each, node))
        ]
        needs = [name for field in fields for name in field.needs]
        block = [Piece("\n".join(field.text for field in fields), needs)] if fields else []
        return self._definition(deepcopy(node), [*block, *members.values()], "\n\n")

    def _field(self, node: ast.Assign | ast.AnnAssign) -> Piece:
        field = deepcopy(node)
        if field.value:
            is_function = any(isinstance(each, ast.Lambda) for each in ast.walk(field.value))
            is_secret = is_function and isinstance(field, ast.Assign)
            field.value = ast.Constant(...) if is_secret else self._default(field.value)
        if isinstance(field, ast.AnnAssign) and not self._can_show(field.annotation):
            field.annotation = ast.Name("object")
        return Piece(ast.unparse(field), _names_in(field))

    def _definition(self, header: ast.FunctionDef | ast.ClassDef, body: list[Piece], gap: str) -> Piece:
        """A copy of a definition, with its own docstring and another body."""
        if ast.get_docstring(header):
            body = [Piece(self._docstring(header.body[0])), *body]
        header.decorator_list = list(filter(self._can_show, header.decorator_list))
        header.body = [ast.Pass()]
        lines = ast.unparse(header).strip().removesuffix(f"{INDENT}pass")
        text = lines + indent(gap.join(piece.text for piece in body) or "pass", INDENT)
        return Piece(text, [*_names_in(header), *(name for piece in body for name in piece.needs)])

    def _docstring(self, node: ast.stmt) -> str:
        """The teacher's own text, without its indentation."""
        first, *rest = self._source.text[slice(*self._source.span(node))].split("\n")
        lines = [line[: node.col_offset].lstrip() + line[node.col_offset :] for line in rest]
        text = "\n".join([first, *lines])
        # Python warns of the unknown escapes in a formula.
        has_tex = text[0] in "'\"" and "\\" in text and "\\\\" not in text
        return f"r{text}" if has_tex else text


def _single_imports(node: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, Piece]]:
    """An import for each name, since the other names in a list may hint at the solution."""
    for alias in node.names:
        single = deepcopy(node)
        single.names = [alias]
        yield alias.asname or alias.name.partition(".")[0], Piece(ast.unparse(single))


def _changed_names(statements: Sequence[ast.stmt]) -> set[str]:
    """The names that no one assignment defines, such as a table that a loop fills."""
    assignments = Counter(name for node in statements for name in bound_names(node))
    changed = {name for name, count in assignments.items() if count > 1}
    for statement in statements:
        for node in () if is_definition(statement) else ast.walk(statement):
            match node:
                case ast.Subscript(value, ctx=ast.Store()) | ast.Expr(ast.Call(ast.Attribute(value))):
                    changed.update(_names_in(value))
                case ast.Name(name, ast.Store()) if not isinstance(statement, ast.Assign | ast.AnnAssign):
                    changed.add(name)
    return changed


def _names_in(*nodes: ast.AST) -> list[str]:
    found = (each for node in nodes for each in ast.walk(node))
    return [each.id for each in found if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Load)]


def _is_private(name: str) -> bool:
    return name.startswith("_") and not name.endswith("__")


def _is_enum(node: ast.ClassDef) -> bool:
    return any(ast.unparse(base).endswith(("Enum", "Flag")) for base in node.bases)


def _is_record(node: ast.ClassDef) -> bool:
    """Whether a class means something without its methods."""
    return _is_enum(node) or any(isinstance(each, ast.AnnAssign) for each in node.body)


def _is_public_field(node: ast.stmt, owner: ast.ClassDef) -> bool:
    is_field = isinstance(node, ast.AnnAssign) or _is_enum(owner)
    return is_field and not any(map(_is_private, bound_names(node)))
