"""Makes `help` show what the dataclasses say of their fields, which Python itself discards."""

import ast
import inspect
import textwrap
from itertools import pairwise
from types import ModuleType


def describe_fields(module: ModuleType) -> None:
    """Adds the text under each field to the docstring of its class."""
    try:
        tree = ast.parse(inspect.getsource(module))
    except OSError:  # A frozen application has no source.
        return
    for node in tree.body:
        if isinstance(node, ast.ClassDef):
            lines = [
                textwrap.fill(
                    f"{ast.unparse(field.target)}: {text.value.value!s}", 110, subsequent_indent="    "
                )
                for field, text in pairwise(node.body)
                if isinstance(field, ast.AnnAssign)
                and isinstance(text, ast.Expr)
                and isinstance(text.value, ast.Constant)
            ]
            if lines:
                getattr(module, node.name).__doc__ = "\n".join([ast.get_docstring(node) or "", "", *lines])
