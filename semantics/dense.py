"""A joint table as an array with one axis for each variable."""

import math
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from itertools import product
from operator import itemgetter
from typing import Any

import numpy as np

from ci_logic.semantics.numbers import Array, integer_array
from ci_logic.semantics.tables import Difference, Variables
from ci_logic.semantics.weights import UNDERFLOW, Kind, kind_of

_SMALL = 1 << 11  # below this many cells, the cost of a numpy call outweighs the cost of its loops
_BLOCK = 1 << 15  # cells compared at once, which bounds the memory and lets a failure stop early
_SHORT = 8  # numpy's inner loops are slow below this length


class DenseTable:
    """See `Table`. Integer weights are int64 only where their total fits."""

    def __init__(self, variables: Iterable[Hashable], weights: Array) -> None:
        self.weights = np.asarray(weights, order="C")
        self.sizes: dict[Hashable, int] = dict(zip(variables, weights.shape, strict=True))

    @property
    def kind(self) -> Kind:
        return kind_of(self.weights.flat[0])

    def total(self) -> Any:
        return self.weights.reshape(-1).sum(keepdims=True).item()

    def array(self) -> Array:
        return self.weights

    def rows(self) -> Iterator[tuple[Sequence[int], Any]]:
        cells = product(*map(range, self.weights.shape))
        weights = map(self.weights.item, range(self.weights.size))
        return filter(itemgetter(1), zip(cells, weights, strict=True))

    def count_rows(self) -> int:
        return int(np.count_nonzero(self.weights))

    def reordered(self, variables: Variables) -> "DenseTable":
        return DenseTable(variables, self.weights.transpose(list(map(list(self.sizes).index, variables))))

    def support(self) -> tuple[Array, Array]:
        present = self.weights.astype(bool)
        return np.argwhere(present), self.weights[present]

    def marginal(self, kept: Collection[Hashable]) -> "DenseTable":
        dropped = [axis for axis, variable in enumerate(self.sizes) if variable not in kept]
        if not dropped:
            return self
        sizes = {variable: size for variable, size in self.sizes.items() if variable in kept}
        return DenseTable(sizes, reduced(np.add, self.weights, dropped).reshape(tuple(sizes.values())))

    def difference(self, x: Variables, y: Variables, z: Variables, tolerance: float) -> Difference | None:
        table = self.marginal({*x, *y, *z})
        xyz, axis_of = table.weights, {variable: axis for axis, variable in enumerate(table.sizes)}
        x_axes, y_axes = sorted(axis_of[v] for v in x), sorted(axis_of[v] for v in y)
        screened = xyz.dtype.kind == "f" and len(x_axes) == 1 and xyz.size > _SMALL
        if screened and _conditionals_are_flat(xyz, x_axes[0], y_axes, tolerance):
            return None
        yz, xz = reduced(np.add, xyz, x_axes), reduced(np.add, xyz, y_axes)
        margins = (xyz, yz, xz, reduced(np.add, xz, x_axes))
        cell = _first_mismatch(margins, tolerance)
        if cell is None:
            return None
        weights = (np.broadcast_to(margin, xyz.shape).item(cell) for margin in margins)
        return Difference(dict(zip(table.sizes, cell, strict=True)), *weights)


def reduced(operation: np.ufunc, array: Array, axes: list[int]) -> Array:
    """`operation.reduce` over ascending axes, which keep length 1. Many times faster on many short axes."""
    for done, axis in enumerate(axes):
        if array.size <= _SMALL:
            result: Array = operation.reduce(array, axis=tuple(axes[done:]), keepdims=True)
            return result
        if array.shape[axis] > _SHORT:
            array = operation.reduce(array, axis=axis, keepdims=True)
        elif array.shape[axis] > 1:
            first, second, *others = _slices(array, axis)
            folded = _apply(operation, first, second)
            for other in others:
                _apply(operation, folded, other, out=folded)
            array = folded.reshape(_collapsed(array.shape, axis))
    return array


def _collapsed(shape: tuple[int, ...], axis: int) -> tuple[int, ...]:
    return (*shape[:axis], 1, *shape[axis + 1 :])


def _slices(array: Array, axis: int) -> list[Array]:
    """One matrix for each state of an axis: the axes before it by the axes after it."""
    return list(array.reshape(math.prod(array.shape[:axis]), array.shape[axis], -1).swapaxes(0, 1))


def _apply(operation: np.ufunc, first: Array, second: Array, out: Array | None = None) -> Array:
    if out is None:
        out = np.empty(first.shape, first.dtype)
    if first.shape[1] < _SHORT:
        operation(first.T, second.T, out=out.T, order="C")
    else:
        operation(first, second, out=out)
    return out


def _conditionals_are_flat(xyz: Array, axis: int, y_axes: list[int], tolerance: float) -> bool:
    """Whether P(x | y, z) hardly varies with y. That proves independence in a third of the usual passes."""
    slices = _slices(xyz, axis)
    # With two states the odds say it all. Where nothing has mass the ratio is NaN, which fmax skips.
    base = slices.pop() if len(slices) == 2 else reduced(np.add, xyz, [axis]).reshape(slices[0].shape)
    with np.errstate(all="ignore"):
        for part in slices:
            ratio = _apply(np.divide, part, base).reshape(_collapsed(xyz.shape, axis))
            ceiling = reduced(np.fmin, ratio, y_axes) * (1 + tolerance)
            if (reduced(np.fmax, ratio, y_axes) > ceiling).any():
                return False
    return True


def _first_mismatch(margins: tuple[Array, Array, Array, Array], tolerance: float) -> tuple[int, ...] | None:
    xyz, yz, xz, z = margins
    kind, product_type = kind_of(xyz.flat[0]), xyz.dtype
    if kind == "exact":
        total = int(z.sum())
        if xz.size * 4 <= xyz.size:  # in lowest terms, P(x | z) is usually far shorter than the weights
            common = np.maximum(np.gcd(xz, z), 1)
            xz, z = xz // common, z // common
        product_type = np.result_type(xyz, integer_array(0, total * int(z.max())))
    leading = next(axis for axis in range(xyz.ndim) if _fits_a_block(xyz.shape[axis:]))
    spread = [np.broadcast_to(margin, xyz.shape) for margin in (xyz, yz, xz, z)]
    for start in np.ndindex(xyz.shape[:leading]):
        xyz, yz, xz, z = (margin[start] for margin in spread)
        if kind == "float":
            expected = xz / np.where(z, z, 1) * yz
            wrong = abs(xyz - expected) > tolerance * np.maximum(xyz, expected) + UNDERFLOW
        else:
            wrong = np.multiply(xyz, z, dtype=product_type) != np.multiply(xz, yz, dtype=product_type)
        if wrong.any():
            return (*start, *map(int, np.unravel_index(wrong.argmax(), wrong.shape)))
    return None


def _fits_a_block(shape: tuple[int, ...]) -> bool:
    return len(shape) == 1 or math.prod(shape) <= _BLOCK
