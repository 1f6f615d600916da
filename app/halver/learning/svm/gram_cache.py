"""A part of the kernel matrix that changes little from one answer to the next."""

import numpy as np

from halver.learning.arrays import Floats, Rows
from halver.learning.svm.kernels import Kernel


class HeldGram:
    """Keeps the last matrix it gave, and computes only the entries which that one lacks."""

    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        self._rows: Rows = np.empty(0, dtype=np.intp)
        self._columns: Rows = self._rows
        self._matrix: Floats = np.empty((0, 0))

    def gram(self, rows: Rows, columns: Rows) -> Floats:
        lines, places = places_in(self._rows, rows), places_in(self._columns, columns)
        is_new_row, is_new_column = lines < 0, places < 0
        if is_new_row.all() or is_new_column.all():
            matrix = np.ascontiguousarray(self._kernel.gram(rows, columns))
        else:
            matrix = self._matrix[lines]
            if not np.array_equal(columns, self._columns):
                matrix = matrix.take(places, axis=1)
            # The few documents go second, where a kernel is quickest with them.
            if is_new_row.any():
                matrix[is_new_row] = self._kernel.gram(columns, rows[is_new_row]).T
            if is_new_column.any():
                matrix[:, is_new_column] = self._kernel.gram(rows, columns[is_new_column])
        self._rows, self._columns, self._matrix = rows, columns, matrix
        return matrix


def places_in(known: Rows, wanted: Rows) -> Rows:
    """Where each wanted document stands among the known ones, or −1."""
    if not len(known):
        return np.full(len(wanted), -1, dtype=np.intp)
    order = np.argsort(known)
    nearest = order[np.searchsorted(known, wanted, sorter=order) % len(known)]
    return np.where(known[nearest] == wanted, nearest, -1)
