"""Find the statements of a chapter that some later code depends on."""

import ast
import re
from collections.abc import Iterator
from symtable import SymbolTable, symtable

# Merely using a random generator changes it, and so what is drawn later.
GENERATOR = re.compile(r"(\w+_)?rng(_\w+)?")


def needed(cells: list[str], later: list[str]) -> list[str]:
    """Cut cells down to what each of the later pieces of code relies on."""
    statements = [
        (i, s) for i, cell in enumerate(cells) for s in ast.parse(cell).body
    ]
    bodies: dict[str, set[str]] = {}  # the globals that each function reads
    for _, statement in statements:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            bodies.setdefault(statement.name, set()).update(_reads(statement))
    wanted = _through(set().union(*map(_free, later)), bodies)
    kept: dict[int, list[str]] = {}
    for i, statement in reversed(statements):
        reads = _through(_reads(statement), bodies)
        changes = _changes(statement)
        if not isinstance(statement, ast.FunctionDef | ast.ClassDef):
            changes |= set(filter(GENERATOR.fullmatch, reads))
        if changes & wanted:
            wanted = wanted - _binds(statement) | reads
            kept.setdefault(i, []).insert(0, _text(cells[i], statement))
    return ["\n".join(kept[i]).strip() for i in sorted(kept)]


def _free(code: str) -> set[str]:
    """Give the names that some code reads before it has set them."""
    free: set[str] = set()
    for statement in reversed(ast.parse(code).body):
        free = free - _binds(statement) | _reads(statement)
    return free


def _through(names: set[str], bodies: dict[str, set[str]]) -> set[str]:
    """Add what the functions among some names read when they are called."""
    while more := set().union(*(bodies.get(n, ()) for n in names)) - names:
        names = names | more
    return names


def _reads(statement: ast.stmt) -> set[str]:
    """Give the globals whose values a statement may need."""
    if isinstance(statement, ast.For):
        inside = _free(ast.unparse(ast.Module(statement.body, [])))
        return inside - _names(statement.target) | _names(statement.iter)
    names = set(_globals(symtable(ast.unparse(statement), "", "exec")))
    is_update = isinstance(statement, ast.AugAssign)
    return names | _changes(statement) if is_update else names


def _globals(scope: SymbolTable) -> Iterator[str]:
    for symbol in scope.get_symbols():
        if symbol.is_global() and symbol.is_referenced():
            yield symbol.get_name()
    for inner in scope.get_children():
        yield from _globals(inner)


def _changes(statement: ast.stmt) -> set[str]:
    """Give the globals that a statement may set, or alter in place."""
    symbols = symtable(ast.unparse(statement), "", "exec").get_symbols()
    names = {
        s.get_name() for s in symbols if s.is_assigned() or s.is_imported()
    }
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return names
    for node in ast.walk(statement):
        match node:
            case (
                ast.Subscript(owner, ctx=ast.Store() | ast.Del())
                | ast.Attribute(owner, ctx=ast.Store())
                | ast.Call(
                    ast.Attribute(
                        owner, "pop" | "append" | "extend" | "update" | "add"
                    )
                )
            ):
                names.add(re.split(r"\W", ast.unparse(owner))[0])
    return names


def _binds(statement: ast.stmt) -> set[str]:
    """Give the names that a statement sets, whatever they held before."""
    if isinstance(statement, ast.Assign):
        nodes = (n for target in statement.targets for n in ast.walk(target))
        return {
            n.id
            for n in nodes
            if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
        }
    always = ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom
    return _changes(statement) if isinstance(statement, always) else set()


def _names(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _text(cell: str, statement: ast.stmt) -> str:
    """Give a statement's lines, with its decorators and the comment above."""
    lines = cell.splitlines()
    start = (
        min(
            n.lineno
            for n in [statement, *getattr(statement, "decorator_list", [])]
        )
        - 1
    )
    while start and lines[start - 1].startswith("#"):
        start -= 1
    text = "\n".join(lines[start : statement.end_lineno])
    is_long = isinstance(statement, ast.FunctionDef | ast.ClassDef)
    return f"\n{text}\n" if is_long else text
