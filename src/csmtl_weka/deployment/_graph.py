"""Build an ONNX graph from expressions."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from onnx import GraphProto, TensorProto, ValueInfoProto, helper, numpy_helper

from csmtl_weka.errors import InputError

BOOL, DOUBLE, FLOAT = TensorProto.BOOL, TensorProto.DOUBLE, TensorProto.FLOAT
INT64, STRING = TensorProto.INT64, TensorProto.STRING
ML_DOMAIN = "ai.onnx.ml"
OPSETS = {"": 18, ML_DOMAIN: 5}

# Protocol Buffers serializes at most 2 GiB.
_MAX_CONSTANT_BYTES = 2_000_000_000


def _create_operator(op_type: str, reflected: bool = False) -> Callable[["Tensor", Any], "Tensor"]:
    def apply(tensor: "Tensor", other: Any) -> "Tensor":
        return tensor.graph.apply(op_type, *((other, tensor) if reflected else (tensor, other)))

    return apply


@dataclass(frozen=True)
class Tensor:
    """A value in a graph. ONNX converts no types: use floats with doubles and ints with indices."""

    graph: "Graph"
    name: str

    # Makes NumPy defer to the reflected operators.
    __array_ufunc__ = None
    __add__ = __radd__ = _create_operator("Add")
    __mul__ = __rmul__ = _create_operator("Mul")
    __sub__, __rsub__ = _create_operator("Sub"), _create_operator("Sub", reflected=True)
    __truediv__, __rtruediv__ = _create_operator("Div"), _create_operator("Div", reflected=True)
    __matmul__ = _create_operator("MatMul")
    __gt__, __lt__ = _create_operator("Greater"), _create_operator("Less")
    __and__, __or__ = _create_operator("And"), _create_operator("Or")
    equals = _create_operator("Equal")

    def apply(self, op_type: str, *inputs: Any, **attributes: Any) -> "Tensor":
        return self.graph.apply(op_type, self, *inputs, **attributes)

    def cast(self, element_type: int) -> "Tensor":
        return self.apply("Cast", to=element_type)

    def where(self, if_true: Any, if_false: Any) -> "Tensor":
        return self.apply("Where", if_true, if_false)

    def take(self, indices: Any, axis: int) -> "Tensor":
        indices = indices if isinstance(indices, Tensor) else np.asarray(indices, np.int64)
        return self.apply("Gather", indices, axis=axis)

    def replace_columns(self, indices: list[int], columns: "Tensor", width: int) -> "Tensor":
        """Return this matrix of `width` columns, with those at `indices` taken from `columns`."""
        sources = np.arange(width)
        sources[indices] = width + np.arange(len(indices))
        return self.graph.concat([self, columns]).take(sources, 1)

    def look_up(self, table: Any) -> "Tensor":
        """Return `table[self]`. A negative index counts from the end."""
        return self.graph.apply("Gather", table, self)

    def sum(self, axis: int, keepdims: bool = False) -> "Tensor":
        return self.apply("ReduceSum", [axis], keepdims=int(keepdims))

    def get_row_count(self) -> "Tensor":
        """Return the length of the first axis, as a vector of one element."""
        return self.apply("Shape", end=1)

    def fill_rows(self, values: Any) -> "Tensor":
        """Return a matrix with this tensor's row count, each row of which is `values`."""
        row = np.asarray(values)[None]
        return self.graph.apply("Expand", row, self.graph.concat([self.get_row_count(), [1]], 0))


class Graph:
    """The nodes and constants of a graph and its subgraphs, under unique names."""

    def __init__(self, reserved_names: Sequence[str]) -> None:
        self.proto = GraphProto(name="csmtl")
        self._scope = self.proto
        self._constant_bytes = 0
        reserved = set(reserved_names)
        self._names = (name for index in count() if (name := f"_{index}") not in reserved)

    def add_input(self, name: str, element_type: int, description: str) -> Tensor:
        self.proto.input.append(
            helper.make_tensor_value_info(name, element_type, ["rows", 1], description)
        )
        return Tensor(self, name)

    def add_output(self, name: str, value: Tensor, element_type: int, shape: list[Any]) -> None:
        self.proto.node.append(helper.make_node("Identity", [value.name], [name]))
        self.proto.output.append(helper.make_tensor_value_info(name, element_type, shape))

    def to_proto(self, value: Any, name: str | None = None) -> TensorProto:
        array = np.asarray(value)
        self._constant_bytes += array.nbytes
        if self._constant_bytes > _MAX_CONSTANT_BYTES:
            raise InputError("The model is too large for ONNX, whose limit is 2 GB.")
        return numpy_helper.from_array(array, name)

    def to_tensor(self, value: Any) -> Tensor:
        """Return `value` if it is a tensor, and otherwise a new constant."""
        if isinstance(value, Tensor):
            return value
        name = next(self._names)
        self._scope.initializer.append(self.to_proto(value, name))
        return Tensor(self, name)

    def apply(self, op_type: str, *inputs: Any, **attributes: Any) -> Tensor:
        return self.apply_multiple(op_type, 1, *inputs, **attributes)[0]

    def apply_multiple(
        self, op_type: str, output_count: int, *inputs: Any, **attributes: Any
    ) -> list[Tensor]:
        """Add a node. An input of None is omitted; `name` and `domain` are the node's own."""
        names = ["" if value is None else self.to_tensor(value).name for value in inputs]
        outputs = [next(self._names) for _ in range(output_count)]
        self._scope.node.append(helper.make_node(op_type, names, outputs, **attributes))
        return [Tensor(self, name) for name in outputs]

    def concat(self, values: Sequence[Any], axis: int = 1) -> Tensor:
        if len(values) == 1:
            return self.to_tensor(values[0])
        return self.apply("Concat", *values, axis=axis)

    def branch(
        self,
        condition: Tensor,
        build_then: Callable[[], Any],
        build_else: Callable[[], Any],
        element_type: int = DOUBLE,
    ) -> Tensor:
        """Add an If node, which evaluates only one of two expressions."""
        branches = {}
        for attribute, build in (("then_branch", build_then), ("else_branch", build_else)):
            with self._enter_subgraph() as branches[attribute]:
                result = self.apply("Identity", build())
                branches[attribute].output.append(_declare(result, element_type))
        return self.apply("If", condition, **branches)

    def concat_loop(
        self, trip_count: Tensor, width: int, build_rows: Callable[[Tensor], Tensor]
    ) -> Tensor:
        """Concatenate `build_rows(i)` for each i below `trip_count`, which may be 0."""
        index, condition, blocks = (Tensor(self, next(self._names)) for _ in range(3))
        with self._enter_subgraph() as body:
            extended = blocks.apply("SequenceInsert", build_rows(index))
            body.input.extend(
                [_declare(index, INT64, []), _declare(condition, BOOL, []), _declare_list(blocks)]
            )
            body.output.extend(
                [_declare(condition.apply("Identity"), BOOL, []), _declare_list(extended)]
            )
        initial = self.apply("SequenceConstruct", np.zeros((0, width)))
        final = self.apply("Loop", trip_count, True, initial, body=body)
        return final.apply("ConcatFromSequence", axis=0)

    def count_failures(self, checks: Sequence[tuple[Tensor, str]]) -> Tensor:
        """Return the scalar 0, or make the run fail if any element of a check's mask is true.

        ONNX has no assertion. An out-of-range Gather is an error that runtimes report with the
        node's name, so the name holds the message. An output must depend on the result.
        """
        total = self.to_tensor(0)
        for failed, message in checks:
            failure_count = failed.cast(INT64).apply("ReduceSum", keepdims=0)
            total += self.apply("Gather", [0], failure_count, name=message)
        return total

    @contextmanager
    def _enter_subgraph(self) -> Iterator[GraphProto]:
        outer, self._scope = self._scope, GraphProto(name=next(self._names))
        yield self._scope
        self._scope = outer


def _declare(value: Tensor, element_type: int, shape: list[int] | None = None) -> ValueInfoProto:
    return helper.make_tensor_value_info(value.name, element_type, shape)


def _declare_list(value: Tensor) -> ValueInfoProto:
    return helper.make_tensor_sequence_value_info(value.name, DOUBLE, None)
