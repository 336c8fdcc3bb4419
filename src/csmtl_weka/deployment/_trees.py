"""Convert exported decision trees."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from csmtl_weka.deployment._graph import DOUBLE, FLOAT, INT64, ML_DOMAIN, Tensor

Forest = Mapping[str, Any]

# A child is the index of an interior node, or the bitwise complement of a leaf's index.
_ZERO_LEAF = ~0


def predict_forest(inputs: Tensor, forest: Forest, score_count: int) -> Tensor:
    """Return the mean of the trees' leaves, as rows by scores."""
    if not forest["roots"]:
        return inputs.fill_rows(np.zeros(score_count))
    trees = _TreeEnsemble(score_count)
    return trees.predict(inputs, trees.add_forest(forest))


def predict_task_forests(
    inputs: Tensor, input_count: int, task: Tensor, forests: Sequence[Forest], score_count: int
) -> Tensor:
    """As `predict_forest`, with `forests[task]`. A `task` of -1 selects the last forest.

    The i-th trees of all forests become one tree, whose first levels search for the task.
    """
    trees = _TreeEnsemble(score_count)
    roots = {index: trees.add_forest(one) for index, one in enumerate(forests) if one["roots"]}

    def route(tasks: list[int], tree: int) -> int:
        if len(tasks) == 1:
            return roots[tasks[0]][tree] if tree < len(roots[tasks[0]]) else _ZERO_LEAF
        lower, upper = tasks[: len(tasks) // 2], tasks[len(tasks) // 2 :]
        return trees.add_split(input_count, lower[-1], route(lower, tree), route(upper, tree))

    merged = [route(list(roots), tree) for tree in range(max(map(len, roots.values())))]
    task_column = inputs.fill_rows([0.0]) + task.apply("Mod", len(forests)).cast(DOUBLE)
    return trees.predict(inputs.graph.concat([inputs, task_column]), merged)


def predict_oblivious_trees(inputs: Tensor, trees: Mapping[str, Any]) -> Tensor:
    """Return the sum of the trees' leaves. Bit l of a leaf's index is the test of level l."""
    depth, base = trees["depth"], np.array(trees["base"], float)
    tree_count = len(trees["inputs"]) // depth
    if not tree_count:
        return inputs.fill_rows(base)
    # With rows on the last axis, Gather copies contiguous memory.
    tested = inputs.cast(FLOAT).apply("Transpose").take(np.reshape(trees["inputs"], (-1, depth)), 0)
    bits = tested > np.reshape(trees["thresholds"], (-1, depth, 1)).astype(np.float32)
    powers = 2 ** np.arange(depth, dtype=np.float32)
    leaves = inputs.graph.apply("MatMul", powers, bits.cast(FLOAT)).cast(INT64)
    first_leaves = np.arange(tree_count)[:, None] * 2**depth
    values = np.reshape(trees["values"], (-1, len(base))).astype(np.float32)
    return (leaves + first_leaves).look_up(values).cast(DOUBLE).sum(0) + base


class _TreeEnsemble:
    """The attributes of a TreeEnsemble node, which lists interior nodes and leaves apart."""

    def __init__(self, score_count: int) -> None:
        self._score_count = score_count
        self._splits: list[list[np.ndarray]] = []
        self._leaves = [np.zeros((1, score_count))]
        self._split_count, self._leaf_count = 0, 1

    def add_leaves(self, values: Any) -> int:
        """Return the index of the first new leaf."""
        self._leaves.append(np.reshape(values, (-1, self._score_count)))
        self._leaf_count += len(self._leaves[-1])
        return self._leaf_count - len(self._leaves[-1])

    def add_splits(self, inputs: Any, thresholds: Any, lower: Any, upper: Any) -> None:
        """Add interior nodes, which send a value up to the threshold to the lower child."""
        self._splits.append([np.ravel(part) for part in (inputs, thresholds, lower, upper)])
        self._split_count += np.size(inputs)

    def add_split(self, input_index: int, threshold: float, lower: int, upper: int) -> int:
        self.add_splits(input_index, threshold, lower, upper)
        return self._split_count - 1

    def add_forest(self, forest: Forest) -> list[int]:
        """Add trees whose sum is the forest's mean, and return their roots."""
        inputs, links = np.array(forest["inputs"]), np.array(forest["links"])
        first_leaf = self.add_leaves(np.divide(forest["values"], len(forest["roots"])))
        children = ~(first_leaf + links // self._score_count)
        interior = np.flatnonzero(inputs >= 0)
        children[interior] = self._split_count + np.arange(len(interior))
        thresholds = np.array(forest["thresholds"], float)[interior]
        self.add_splits(
            inputs[interior], thresholds, children[interior + 1], children[links[interior]]
        )
        return children[forest["roots"]].tolist()

    def predict(self, inputs: Tensor, roots: list[int]) -> Tensor:
        graph = inputs.graph
        # A root must be an interior node.
        roots = [root if root >= 0 else self.add_split(0, 0, root, root) for root in roots]
        features, thresholds, *children = map(np.concatenate, zip(*self._splits, strict=True))
        leaves = np.concatenate(self._leaves)
        # A leaf of the operator holds one number. For several scores it holds its own index, and
        # each tree has its own output column.
        if self._score_count == 1:
            weights, targets = leaves[:, 0], np.zeros(len(leaves), int)
        else:
            weights, targets, children = _separate_leaves(roots, children)
        lower, upper = children
        # Older onnxruntime takes a root for a leaf if its children have the same index, even if one
        # is an interior node. Such a root gets a copy of its leaf, at a new index.
        for root in roots:
            while lower[root] == ~upper[root] or lower[root] == upper[root] < 0:
                side = lower if lower[root] < 0 else upper
                leaf, side[root] = ~side[root], ~len(weights)
                weights = np.append(weights, weights[leaf])
                targets = np.append(targets, targets[leaf])
        outputs = inputs.apply(
            "TreeEnsemble",
            domain=ML_DOMAIN,
            n_targets=1 if self._score_count == 1 else len(roots),
            tree_roots=roots,
            nodes_featureids=features.tolist(),
            nodes_splits=graph.to_proto(thresholds.astype(float)),
            # Mode 0 is BRANCH_LEQ.
            nodes_modes=graph.to_proto(np.zeros(len(features), np.uint8)),
            nodes_truenodeids=np.maximum(lower, ~lower).tolist(),
            nodes_trueleafs=(lower < 0).astype(int).tolist(),
            nodes_falsenodeids=np.maximum(upper, ~upper).tolist(),
            nodes_falseleafs=(upper < 0).astype(int).tolist(),
            leaf_targetids=targets.tolist(),
            leaf_weights=graph.to_proto(weights.astype(float)),
        )
        return outputs if self._score_count == 1 else outputs.cast(INT64).look_up(leaves).sum(1)


def _separate_leaves(
    roots: list[int], children: list[np.ndarray]
) -> tuple[np.ndarray, np.ndarray, list[np.ndarray]]:
    """Give each tree its own leaves. Return their old indices, their trees, and the children."""
    pairs = np.stack(children)
    node_trees = np.zeros(pairs.shape[1], int)
    nodes, trees = np.array(roots), np.arange(len(roots))
    while nodes.size:
        node_trees[nodes] = trees
        below = pairs[:, nodes].ravel()
        nodes, trees = below[below >= 0], np.tile(trees, 2)[below >= 0]
    is_leaf = pairs < 0
    references = np.column_stack([~pairs[is_leaf], np.stack([node_trees] * 2)[is_leaf]])
    distinct, new_indices = np.unique(references, axis=0, return_inverse=True)
    pairs[is_leaf] = ~new_indices.ravel()
    return distinct[:, 0], distinct[:, 1], list(pairs)
