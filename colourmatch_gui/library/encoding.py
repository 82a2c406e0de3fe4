"""Records and models as JSON. Decoding checks every field and can only ever build data."""

import base64
from collections.abc import Sequence
from typing import Any, TypeVar

import msgspec
import numpy as np

T = TypeVar("T")


def _from_array(array: Any) -> Any:
    if isinstance(array, Sequence):  # a list of records that is read as it is needed
        return list(array)
    if isinstance(array, np.generic):
        return array.item()
    return array.dtype.str, array.shape, array.tobytes()


def _to_array(_: type, stored: Any) -> Any:
    kind, shape, data = stored
    return np.frombuffer(base64.b64decode(data), kind).reshape(shape)


def encode(value: object) -> bytes:
    return msgspec.json.encode(value, enc_hook=_from_array)


def decode(data: bytes, kind: type[T]) -> T:
    """Raises ValueError if the data is not a whole value of that kind."""
    try:
        return msgspec.json.decode(data, type=kind, dec_hook=_to_array)
    except (msgspec.MsgspecError, TypeError) as error:
        raise ValueError(str(error)) from error
