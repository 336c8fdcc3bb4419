"""Read and write the JSON documents, and validate their arrays."""

import gzip
import json
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from csmtl_weka._files import FilePath, atomic_path, is_gzip_path
from csmtl_weka.errors import InputError
from csmtl_weka.evolution._layout import GenomeLayout
from csmtl_weka.evolution._network import WEIGHT_NAMES, Network

EXTENSIONS = ".json", ".model"
Document = dict[str, Any]


def write_document(document: Document, path: FilePath) -> None:
    text = json.dumps(document, allow_nan=False, default=lambda value: np.array(value).tolist())
    with atomic_path(path, *EXTENSIONS) as temporary:
        temporary.write_text(text + "\n", encoding="utf-8")


def read_bytes(path: FilePath) -> bytes:
    content = Path(path).read_bytes()
    try:
        return gzip.decompress(content) if is_gzip_path(path) else content
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path} is not gzip data, or it is cut short: {error}.") from error


def get_array(document: Document, name: str, *shape: int, allow_nan: bool = False) -> np.ndarray:
    array = np.array(document[name], float)
    if array.shape != shape or not (np.isfinite(array) | (allow_nan & np.isnan(array))).all():
        raise ValueError(f"'{name}' must be finite numbers in the shape {shape}")
    return array


def encode_weights(network: Network) -> Document:
    return {name: getattr(network, name) for name in WEIGHT_NAMES}


def decode_weights(document: Document, layout: GenomeLayout, linear: bool) -> Network:
    inputs, hidden, outputs = layout.input_count, layout.hidden_count, layout.output_count
    shapes = (inputs, hidden), (hidden,), (hidden, outputs), (outputs,)
    weights = {
        name: get_array(document, name, *shape)
        for name, shape in zip(WEIGHT_NAMES, shapes, strict=True)
    }
    return Network(**weights, linear=linear)


def encode_network(network: Network) -> Document:
    return {"linear": bool(network.linear), **encode_weights(network)}


def decode_network(document: Document) -> Network:
    counts = [len(document[name]) for name in ("hidden_weights", "hidden_biases", "output_biases")]
    if not all(counts) or not isinstance(document["linear"], bool):
        raise ValueError("a network needs inputs, neurons, outputs and 'linear' as true or false")
    return decode_weights(document, GenomeLayout(*counts), document["linear"])
