"""NumPy arrays of any shape, structured ones included, as Arrow columns with a row for each index of the first axis."""

import numpy as np
import pyarrow as pa


def to_arrow(values: np.ndarray) -> pa.Array:
    if values.ndim == 2 and values.dtype == np.uint8:  # Parquet would widen each pixel of a list to 32 bits
        buffers = [None, pa.py_buffer(values.tobytes())]
        return pa.Array.from_buffers(pa.binary(values.shape[1]), len(values), buffers)
    if values.ndim > 1:
        return pa.FixedSizeListArray.from_arrays(to_arrow(values.reshape(-1, *values.shape[2:])), values.shape[1])
    if names := values.dtype.names:
        return pa.StructArray.from_arrays([to_arrow(values[name]) for name in names], names)
    return pa.array(values)


def to_numpy(column: pa.Array) -> np.ndarray:
    """A copy, so that Arrow's memory is free for the next file."""
    if pa.types.is_fixed_size_binary(column.type):
        width = column.type.byte_width
        pixels = np.frombuffer(column.buffers()[1], np.uint8, len(column) * width, column.offset * width)
        return pixels.reshape(-1, width).copy()
    if pa.types.is_fixed_size_list(column.type):
        values = to_numpy(column.flatten())
        return values.reshape(len(column), column.type.list_size, *values.shape[1:])
    if pa.types.is_struct(column.type):
        return structured(dict(zip(column.type.names, map(to_numpy, column.flatten()), strict=True)))
    return column.to_numpy(zero_copy_only=False, writable=True)


def structured(columns: dict[str, np.ndarray]) -> np.ndarray:
    """Arrays of one length as the fields of one."""
    dtype = [(name, values.dtype, values.shape[1:]) for name, values in columns.items()]
    records = np.empty(len(next(iter(columns.values()))), dtype)
    for name, values in columns.items():
        records[name] = values
    return records
