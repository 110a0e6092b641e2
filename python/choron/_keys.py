"""Turns Python's values into the text of a scene file, so that one reader checks them."""

import json
import os
from collections.abc import Mapping, Sequence

import numpy as np

from ._core import Error

Keys = str | Mapping[str, object]


def toml_of(keys: Keys, more: Mapping[str, object]) -> str:
    """Keyword arguments go before any text, whose tables would otherwise take them in."""
    if isinstance(keys, str):
        return "".join(f"{pair}\n" for pair in _pairs(more)) + keys
    return "\n".join(_pairs({**keys, **more}))


def _pairs(table: Mapping[str, object]) -> list[str]:
    """None leaves a key out, and `from_` is the key `from`."""
    return [
        f"{_value(str(key).removesuffix('_'))} = {_value(value)}"
        for key, value in table.items()
        if value is not None
    ]


def _value(value: object) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if isinstance(value, str | bool):
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, int | float):
        return repr(value)
    if isinstance(value, Mapping):
        return "{" + ", ".join(_pairs(value)) + "}"
    if isinstance(value, Sequence):
        return "[" + ", ".join(map(_value, value)) + "]"
    raise Error(f"a key cannot take a value of type {type(value).__name__}")
