"""Turns the parsed headers into a typed ctypes module: constants, structs and prototypes.

Every C type is spelt twice: as ctypes needs it, and as a type checker sees its values.
"""

import keyword
from dataclasses import dataclass
from pathlib import Path

import headers
from pycparser import c_ast  # type: ignore[import-untyped, unused-ignore]

OPENING = '''\
"""Vernier's C interface. Generated from include/vernier, which documents it: do not edit."""

from __future__ import annotations

import builtins
import ctypes
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ctypes import Array
    from ctypes import _Pointer as Pointer


class Sized(ctypes.Structure):
    """A struct that starts with its own size, as VN_INIT makes it."""

    def __init__(self, **fields: Any) -> None:
        super().__init__(struct_size=ctypes.sizeof(self), **fields)


def _bind(dll: ctypes.CDLL, name: str, result: Any, *parameters: Any) -> Any:
    function = dll[name]
    function.restype = result
    function.argtypes = parameters
    return function
'''


@dataclass(frozen=True)
class Spelling:
    ctype: str  # an expression for the ctypes class
    value: str  # the annotation of a field or a result
    element: str = ""  # of the class itself, for what a pointer or an array holds

    def held(self) -> str:
        return self.element or self.ctype


def number(ctype: str, value: str = "int") -> Spelling:
    return Spelling(f"ctypes.c_{ctype}", value)


VOID = Spelling("None", "None")
CHAR = Spelling("ctypes.c_char", "builtins.bytes")
ENUM = number("int")
BASIC_TYPES = {
    "void": VOID,
    "char": CHAR,
    "_Bool": number("bool", "bool"),
    "int": ENUM,
    "unsigned": number("uint"),
    "float": number("float", "float"),
    "double": number("double", "float"),
    "size_t": number("size_t"),
    **{name: number(name.removesuffix("_t")) for name in headers.NAMED_TYPES if "int" in name},
}


def python_name(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) else name


def expression(node: c_ast.Node) -> str:
    """A constant expression in Python's words."""
    if isinstance(node, c_ast.Constant):
        return str(node.value if node.type == "string" else node.value.rstrip("uUlL"))
    if isinstance(node, c_ast.ID):
        return str(node.name)
    if isinstance(node, c_ast.UnaryOp):
        return f"{node.op}{expression(node.expr)}"
    if isinstance(node, c_ast.BinaryOp):
        return f"({expression(node.left)} {node.op} {expression(node.right)})"
    raise NotImplementedError(f"a constant that is a {type(node).__name__}")


class Writer:
    def __init__(self) -> None:
        self.types = dict(BASIC_TYPES)
        self.constants: list[str] = []
        self.classes: dict[str, list[str]] = {}  # the lines of each one's body
        self.bases: dict[str, str] = {}
        self.layouts: list[str] = []  # fields are set apart, since a struct may point to itself
        self.functions: list[str] = []

    def spell(self, node: c_ast.Node, name: str) -> Spelling:
        """`name` is what an unnamed struct or a pointer to a function gets to be called."""
        if isinstance(node, c_ast.TypeDecl | c_ast.Typename):
            return self.spell(node.type, name)
        if isinstance(node, c_ast.IdentifierType):
            return self.types[" ".join(node.names)]
        if isinstance(node, c_ast.Enum):
            return self.add_enum(node)
        if isinstance(node, c_ast.Struct):
            return self.add_struct(node, node.name or name)
        if isinstance(node, c_ast.ArrayDecl):
            item = self.spell(node.type, name)
            value = CHAR.value if item is CHAR else f"Array[{item.held()}]"
            return Spelling(f"({item.ctype} * {expression(node.dim)})", value, value)
        if isinstance(node, c_ast.PtrDecl) and isinstance(node.type, c_ast.FuncDecl):
            self.layouts.append(f"{name} = ctypes.CFUNCTYPE({self.prototype(node.type, name)})")
            return Spelling(name, "Any", "Any")
        if isinstance(node, c_ast.PtrDecl):
            return self.pointer_to(self.spell(node.type, name))
        raise NotImplementedError(f"{name}: a type that is a {type(node).__name__}")

    @staticmethod
    def pointer_to(target: Spelling) -> Spelling:
        if target is VOID:
            return Spelling("ctypes.c_void_p", "int | None")
        if target is CHAR:
            return Spelling("ctypes.c_char_p", "builtins.bytes | None")
        value = f"Pointer[{target.held()}]"
        return Spelling(f"ctypes.POINTER({target.ctype})", value, value)

    def parameter(self, node: c_ast.Node, name: str) -> Spelling:
        """For a pointer, ctypes also takes an array, None, or the very thing to point to."""
        is_pointer = isinstance(node, c_ast.PtrDecl | c_ast.ArrayDecl)
        if not is_pointer or isinstance(node.type, c_ast.FuncDecl):
            return self.spell(node, name)
        target = self.spell(node.type, name)
        pointer = self.pointer_to(target)
        if target is VOID:
            return pointer
        if target is CHAR:
            return Spelling(pointer.ctype, f"Array[ctypes.c_char] | {pointer.value}")
        held = target.held()
        return Spelling(pointer.ctype, f"{held} | {pointer.value} | Array[{held}] | None")

    def parameters(self, function: c_ast.FuncDecl, name: str) -> list[Spelling]:
        spelt = [self.parameter(each.type, f"{name}_{each.name}") for each in function.args.params]
        return [each for each in spelt if each is not VOID]

    def prototype(self, function: c_ast.FuncDecl, name: str) -> str:
        types = [self.spell(function.type, name), *self.parameters(function, name)]
        return ", ".join(each.ctype for each in types)

    def add_enum(self, node: c_ast.Enum) -> Spelling:
        following = "0"
        for each in node.values.enumerators:
            value = expression(each.value) if each.value else following
            self.constants.append(f"{each.name} = {value}")
            following = f"{each.name} + 1"
        return ENUM

    def add_struct(self, node: c_ast.Struct, name: str) -> Spelling:
        body = self.classes.setdefault(name, [])
        fields = []
        for field in node.decls or []:
            if field.bitsize:
                raise NotImplementedError(f"{name}.{field.name}: a bit field")
            spelt = self.spell(field.type, f"{name}_{field.name}")
            body.append(f"{python_name(field.name)}: {spelt.value}")
            fields.append(f'    ("{python_name(field.name)}", {spelt.ctype}),\n')
        if fields:
            self.layouts.append(f"{name}._fields_ = [\n{''.join(fields)}]")
            if node.decls[0].name == "struct_size":
                self.bases[name] = "Sized"
        return Spelling(name, name)

    def add_function(self, node: c_ast.FuncDecl, name: str) -> None:
        result = self.spell(node.type, name)
        parameters = self.parameters(node, name)
        annotation = f"Callable[[{', '.join(each.value for each in parameters)}], {result.value}]"
        ctypes = ", ".join(each.ctype for each in [result, *parameters])
        self.functions.append(f'self.{name}: {annotation} = _bind(dll, "{name}", {ctypes})')

    def add(self, node: c_ast.Node) -> None:
        if isinstance(node, c_ast.Typedef):
            if node.name not in BASIC_TYPES:
                self.types[node.name] = self.spell(node.type, node.name)
        elif isinstance(node.type, c_ast.FuncDecl):
            self.add_function(node.type, node.name)
        elif node.init:
            name = node.name.removeprefix(headers.MACRO_PREFIX)
            self.constants.append(f"{name} = {expression(node.init)}")
        else:
            self.spell(node.type, "")

    def text(self) -> str:
        classes = [
            f"class {name}({self.bases.get(name, 'ctypes.Structure')}):\n    "
            + "\n    ".join(body or ['"""Opaque."""'])
            for name, body in self.classes.items()
        ]
        library = "class Library:\n    def __init__(self, dll: ctypes.CDLL) -> None:\n"
        library += "".join(f"        {line}\n" for line in self.functions)
        constants, layouts = "\n".join(self.constants), "\n".join(self.layouts)
        return "\n\n\n".join([OPENING.rstrip(), constants, *classes, layouts, library])


def module(include: Path) -> str:
    writer = Writer()
    for node in headers.parse(include).ext:
        if not isinstance(node, c_ast.Pragma):
            writer.add(node)
    return writer.text()
