"""The small neural networks that ship with the package."""

from functools import cache
from importlib.resources import files
from typing import Any


@cache
def load_network(package: str, file_name: str) -> Any:
    """An ONNX Runtime session for weights that ship in a package."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the pipeline runs a process on each core
    options.enable_mem_pattern = False  # it would keep a memory plan for every size of picture
    weights = files(package).joinpath(file_name).read_bytes()
    return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
