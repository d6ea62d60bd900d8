"""Read a safetensors file. Its own library has no build for the browser, where this runs too.

The format: 8 bytes that give the header's length, the header in JSON, and then the arrays' bytes.
"""

import json

import numpy as np

DTYPES = {"F16": "<f2", "F32": "<f4", "F64": "<f8", "U32": "<u4"}


def parse_safetensors(content: bytes) -> dict[str, np.ndarray]:
    """Read-only views of `content`. Raises ValueError unless the header accounts for every byte."""
    header_end = 8 + int.from_bytes(content[:8], "little")
    body, arrays, position = memoryview(content)[header_end:], {}, 0
    try:
        header = json.loads(content[8:header_end])
        header.pop("__metadata__", None)
        for name, entry in sorted(header.items(), key=lambda item: item[1]["data_offsets"]):
            start, end = entry["data_offsets"]
            if not position == start <= end or min(entry["shape"], default=0) < 0:
                raise ValueError(f"{name} has a bad place or shape")
            values = np.frombuffer(body[start:end], DTYPES[entry["dtype"]])
            arrays[name], position = values.reshape(entry["shape"]), end
    except (AttributeError, KeyError, RecursionError, TypeError) as error:
        raise ValueError("the header is malformed") from error
    if header_end + position != len(content):
        raise ValueError("the file's length differs from its header's")
    return arrays
