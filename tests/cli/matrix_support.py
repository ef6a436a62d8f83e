"""Matrix Market files, and SciPy as their reference."""

from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse

BANNER = "%%MatrixMarket matrix "


def write(name, text):
    """`text` starts after the banner's first two words, and '|' ends a line."""
    Path(name).write_bytes((BANNER + text.replace("|", "\n") + "\n").encode())
    return name


def write_matrix(name, matrix, **options):
    scipy.io.mmwrite(name, matrix, precision=17, **options)
    return name


def entries(path):
    """A file as SciPy reads it: {(row, column): value}, with an array's zeros and stored ones."""
    matrix = scipy.io.mmread(str(path))
    if isinstance(matrix, np.ndarray):
        return {place: value.item() for place, value in np.ndenumerate(matrix)}
    matrix = matrix.tocsr().tocoo()
    columns = matrix.row.tolist(), matrix.col.tolist(), matrix.data.tolist()
    return {(row, column): value for row, column, value in zip(*columns, strict=True)}


def mxm_line(a, b, mask, semiring="plus_times", output="c.mtx"):
    return "mxm", a, b, "--mask", mask, "--semiring", semiring, "-o", output


def read_back(riffle, path, shape, **options):
    """The command's reading of a file: its product with the identity, at every place."""
    write_matrix("eye.mtx", scipy.sparse.identity(shape[1], dtype=int), field="pattern")
    write_matrix("all.mtx", np.ones(shape, int), symmetry="general")
    riffle.run(*mxm_line(path, "eye.mtx", "all.mtx"), **options)
    return entries("c.mtx")
