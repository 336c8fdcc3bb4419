"""`save` and `load`, for each kind of document."""

import json
from typing import Any

from csmtl_weka._files import FilePath
from csmtl_weka.errors import InputError
from csmtl_weka.evolution._network import Network
from csmtl_weka.evolution._result import Evolution
from csmtl_weka.evolution._storage.document import (
    decode_network,
    encode_network,
    read_bytes,
    write_document,
)
from csmtl_weka.evolution._storage.result import decode_result, encode_result

_ESTIMATOR_FORMAT = "csmtl-evolved-network"
_NETWORK_FORMAT = "csmtl-evolved-weights"
_RESULT_FORMAT = "csmtl-evolution-result"
_VERSION = 1


def save(value: Any, path: FilePath) -> None:
    """Write a `Network`, a result or a fitted estimator as JSON, replacing `path` atomically."""
    if isinstance(value, Network):
        format_name, content = _NETWORK_FORMAT, encode_network(value)
    elif isinstance(value, Evolution):
        format_name, content = _RESULT_FORMAT, encode_result(value)
    else:
        # Only estimators need scikit-learn, whose import is slow.
        from csmtl_weka.evolution._storage.estimator import encode_estimator

        format_name, content = _ESTIMATOR_FORMAT, encode_estimator(value)
    write_document({"format": format_name, "version": _VERSION, **content}, path)


def load(path: FilePath) -> Any:
    """The `Network`, result or estimator that `save` or `csmtl evolve` wrote. No code is run."""
    content = read_bytes(path)
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a saved network, or it is cut short: {error}.") from error
    formats = _ESTIMATOR_FORMAT, _NETWORK_FORMAT, _RESULT_FORMAT
    if not isinstance(document, dict) or document.get("format") not in formats:
        raise InputError(f"{path} is JSON, but not a network saved by csmtl evolve.")
    if document.get("version") != _VERSION:
        raise InputError(
            f"{path} has format version {document.get('version')!r}, but this release of "
            f"csmtl-weka reads version {_VERSION}."
        )
    try:
        if document["format"] == _NETWORK_FORMAT:
            return decode_network(document)
        if document["format"] == _RESULT_FORMAT:
            return decode_result(document)
        from csmtl_weka.evolution._storage.estimator import decode_estimator

        return decode_estimator(document)
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path} is a damaged network: {cause}.") from error
