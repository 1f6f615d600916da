"""A part of the kernel matrix that changes little from one answer to the next."""

from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from halver.learning.arrays import Floats, Rows
from halver.learning.svm.kernels import Kernel

_FEW_COPIES = 100


class GramBlock(NamedTuple):
    rows: Rows
    columns: Rows
    matrix: Floats


def gram_block(kernel: Kernel, rows: Rows, columns: Rows, known: GramBlock | None) -> GramBlock:
    """Computes only the entries that `known` lacks."""
    if known is not None:
        if np.array_equal(rows, known.rows) and np.array_equal(columns, known.columns):
            return known
        lines, places = places_in(known.rows, rows), places_in(known.columns, columns)
        is_new_row, is_new_column = lines < 0, places < 0
    if known is None or is_new_row.all() or is_new_column.all():
        return GramBlock(rows, columns, np.ascontiguousarray(kernel.gram(rows, columns)))
    matrix = _rearranged(known.matrix, lines, places)
    # The few documents go second, where a kernel is quickest with them.
    if is_new_column.any():
        matrix[:, is_new_column] = kernel.gram(rows, columns[is_new_column])
    if rows is columns:
        matrix[is_new_row] = matrix[:, is_new_column].T
    elif is_new_row.any():
        matrix[is_new_row] = kernel.gram(columns, rows[is_new_row]).T
    return GramBlock(rows, columns, matrix)


def _rearranged(matrix: Floats, lines: Rows, places: Rows) -> Floats:
    """These lines and columns, with anything at −1. Neighbours are copied together if that pays."""
    line_runs, column_runs = _runs(lines), _runs(places)
    if len(line_runs) * len(column_runs) > _FEW_COPIES:
        return matrix[lines].take(places, axis=1)
    found = np.empty((len(lines), len(places)))
    for (new_lines, old_lines), (new_columns, old_columns) in product(line_runs, column_runs):
        found[new_lines, new_columns] = matrix[old_lines, old_columns]
    return found


def _runs(places: Rows) -> list[tuple[slice, slice]]:
    """Where each run of consecutive places stands, and where it comes from."""
    starts = np.flatnonzero((np.diff(places, prepend=-3) != 1) | (places == 0)).tolist()
    return [
        (slice(start, stop), slice(places[start], places[start] + stop - start))
        for start, stop in pairwise([*starts, len(places)])
        if places[start] >= 0
    ]


def places_in(known: Rows, wanted: Rows) -> Rows:
    """Where each wanted document stands among the known ones, or −1."""
    if not len(known):
        return np.full(len(wanted), -1, dtype=np.intp)
    order = np.argsort(known)
    nearest = order[np.searchsorted(known, wanted, sorter=order) % len(known)]
    return np.where(known[nearest] == wanted, nearest, -1)
