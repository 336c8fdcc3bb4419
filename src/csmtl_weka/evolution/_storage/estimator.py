"""A fitted estimator as a document."""

from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from csmtl_weka.errors import InputError
from csmtl_weka.evolution._checks import check_hidden_sizes
from csmtl_weka.evolution._encoding import Encoding, Scaling
from csmtl_weka.evolution._estimators import EMTLClassifier, EMTLRegressor
from csmtl_weka.evolution._layout import GenomeLayout
from csmtl_weka.evolution._storage.document import (
    Document,
    decode_weights,
    encode_weights,
    get_array,
)


def encode_estimator(estimator: Any) -> Document:
    if not isinstance(estimator, EMTLClassifier | EMTLRegressor):
        raise InputError(
            "Only a Network, a result, an EMTLClassifier or an EMTLRegressor can be saved, "
            f"not a {type(estimator).__name__}."
        )
    check_is_fitted(estimator)
    encoding, options = estimator.encoding_, estimator.get_params()
    if isinstance(options["random_state"], np.random.RandomState):
        options["random_state"] = None
    document = {
        "options": options,
        "hidden": estimator.hidden_,
        "alpha": estimator.alpha_,
        "target_name": estimator.target_name_,
        "columns": getattr(estimator, "feature_names_in_", None),
        "numeric": {"columns": encoding.numeric, "dates": encoding.dates, **vars(encoding.scaling)},
        "nominal": [
            {"column": index, "values": labels, "closed": encoding.is_closed(index)}
            for index, labels in encoding.nominal.items()
        ],
    }
    if hasattr(estimator, "networks_"):
        document["tasks"] = {
            name: encode_weights(item) for name, item in estimator.networks_.items()
        }
    else:
        document.update(encode_weights(estimator.network_))
    if isinstance(estimator, EMTLClassifier):
        document["classes"] = estimator.classes_
    else:
        document["target"] = vars(estimator.target_scaling_)
    return document


def decode_estimator(document: Document) -> EMTLClassifier | EMTLRegressor:
    linear = "classes" not in document
    estimator = (EMTLRegressor if linear else EMTLClassifier)(**document["options"])
    if isinstance(estimator.hidden, list):
        estimator.hidden = tuple(estimator.hidden)
    estimator.hidden_ = check_hidden_sizes(document["hidden"])
    estimator.target_name_ = document["target_name"]
    numeric = document["numeric"]["columns"]
    nominal = {entry["column"]: list(map(str, entry["values"])) for entry in document["nominal"]}
    indices = [*numeric, *nominal]
    if sorted(indices) != list(range(len(indices))) or set(map(type, indices)) != {int}:
        raise ValueError("each column must be either numeric or nominal")
    estimator.encoding_ = Encoding(
        numeric,
        _decode_scaling(document["numeric"], len(numeric)),
        nominal,
        list(map(int, document["numeric"]["dates"])),
        _decode_closed_columns(document["nominal"]),
    )
    estimator.n_features_in_ = len(indices)
    if document["columns"] is not None:
        estimator.feature_names_in_ = _get_labels(document, "columns", len(indices)).astype(object)

    output_count = 1
    if linear:
        estimator.target_scaling_ = _decode_scaling(document["target"], 1)
    else:
        estimator.classes_ = _get_labels(document, "classes", max(2, len(document["classes"])))
        output_count = len(estimator.classes_) if len(estimator.classes_) > 2 else 1
    layout = GenomeLayout(estimator.encoding_.input_count, estimator.hidden_[-1], output_count)
    if "tasks" in document:
        tasks = dict(document["tasks"])
        if not tasks or estimator.task_column is None:
            raise ValueError("'tasks' needs at least one task, and the option 'task_column'")
        estimator.alpha_ = {name: float(document["alpha"][name]) for name in tasks}
        estimator.networks_ = {name: decode_weights(tasks[name], layout, linear) for name in tasks}
    else:
        estimator.alpha_ = float(document["alpha"])
        estimator.network_ = decode_weights(document, layout, linear)
    return estimator


def _decode_closed_columns(entries: list[dict[str, Any]]) -> list[int] | None:
    if any("closed" not in entry for entry in entries):
        return None
    return [entry["column"] for entry in entries if entry["closed"]]


def _decode_scaling(document: Document, column_count: int) -> Scaling:
    return Scaling(*(get_array(document, name, column_count) for name in ("centres", "scales")))


def _get_labels(document: Document, name: str, count: int) -> np.ndarray:
    labels = np.array(document[name])
    if labels.shape != (count,) or labels.dtype == object or len(set(labels)) < count:
        raise ValueError(f"'{name}' must be {count} different names")
    return labels.astype(object) if labels.dtype.kind == "U" else labels
