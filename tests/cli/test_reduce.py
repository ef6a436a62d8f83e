"""`riffle reduce` and `riffle dot`, against NumPy."""

import math

import numpy as np
import pytest
from support import KEYS, save

NUMPY = {"plus": np.sum, "min": np.min, "max": np.max}


def reduce(riffle, array, op, **options):
    return riffle.run("reduce", save("a.npy", array), "--op", op, **options).stdout.rstrip()


def dot(riffle, a, b, semiring="plus_times", **options):
    files = save("a.npy", a), save("b.npy", b)
    return riffle.json("dot", *files, "--semiring", semiring, **options)["value"]


@pytest.mark.parametrize("dtype", ["?", "i1", "u1", ">i2", "u2", "i4", ">u4", "i8", "u8"])
def test_integers_are_exact(riffle, dtype):
    array = np.random.default_rng(1).integers(0, 256, 7 * 11 * 8, "u1")
    array = (array % 2 if dtype == "?" else array).view(dtype).reshape(7, -1)
    for op, expected in NUMPY.items():
        assert reduce(riffle, array, op) == str(expected(array)).lower()
        assert riffle.json("reduce", "a.npy", "--op", op)["value"] == expected(array).item()


@pytest.mark.parametrize("dtype", ["f2", ">f2", "f4", ">f8"])
def test_floats(riffle, dtype):
    array = np.asfortranarray(np.random.default_rng(2).random((300, 7, 90)).astype(dtype))
    assert float(reduce(riffle, array, "plus")) == pytest.approx(array.sum(dtype="f8"), rel=1e-6)
    assert array.dtype.type(reduce(riffle, array, "max")) == array.max()


@pytest.mark.parametrize(
    ("array", "op", "text", "value"),
    [
        ([1.0, 2.0], "plus", "3.0", 3.0),
        (np.float32([0.1, 7]), "min", "0.1", 0.1),
        ([1e300, 1.0], "max", "1e+300", 1e300),
        ([0.0, -0.0], "min", "-0.0", 0.0),
        ([1.0, -math.nan, 0.0], "min", "nan", "NaN"),
        ([math.inf, -math.inf], "plus", "nan", "NaN"),
        ([1.0, -math.inf], "plus", "-inf", "-Infinity"),
        (np.zeros((3, 0), order="F"), "min", "inf", "Infinity"),
        (np.zeros(0, "i4"), "plus", "0", 0),
        (np.int16(-7), "max", "-7", -7),
        ([2, 3, -4], "times", "-24", -24),
        ([0.0, 0.5], "or", "true", True),
        (np.array([5, 9], "M8[s]"), "max", "9", 9),
        (np.array([5, "NaT"], "m8[s]"), "plus", "NaT", "NaT"),
    ],
)
def test_printed_value(riffle, array, op, text, value):
    assert reduce(riffle, array, op) == text
    report = riffle.json("reduce", "a.npy", "--op", op)
    assert (report["value"], type(report["value"])) == (value, type(value))
    assert report["items"] == np.size(array)


@pytest.mark.parametrize("types", [("i4", "i4"), (">i8", "u1"), ("f2", ">f8"), ("?", "f4")])
def test_semirings(riffle, types):
    random = np.random.default_rng(3)
    left, right = (random.integers(0, 50, 3001).astype(dtype) for dtype in types)
    a, b = left.astype("i8"), right.astype("i8")
    assert dot(riffle, left, right) == a @ b
    assert dot(riffle, left, right, "min_plus") == (a + b).min()
    assert dot(riffle, left, right, "max_plus") == (a + b).max()
    assert dot(riffle, left, right, "plus_pair") == len(a)
    assert dot(riffle, left, right, "or_and") is True


@pytest.mark.parametrize("orders", ["CC", "CF", "FC", "FF"])
def test_dot_pairs_elements_whatever_their_order(riffle, orders):
    a, b = np.random.default_rng(4).integers(-9, 9, (2, 5, 300, 3))
    assert dot(riffle, a.copy(orders[0]), b.copy(orders[1])) == np.vdot(a, b)


def test_dot_takes_a_row_with_a_column(riffle):
    assert dot(riffle, KEYS[None, :], KEYS[:, None]) == KEYS @ KEYS


@pytest.mark.parametrize("dtype", ["<i8", ">i8"])
def test_array_of_several_pieces(riffle, dtype):
    items = 2**23 + 3
    array = np.lib.format.open_memmap("big.npy", "w+", dtype, (items,))
    array[[0, 2**23 - 1, 2**23, -1]] = 1, 20, 300, -4000
    array.flush()
    assert riffle.run("reduce", "big.npy", "--op=plus").stdout == "-3679\n"
    assert riffle.run("dot", "big.npy", "big.npy", "--semiring=max_plus").stdout == "600\n"


def test_device_with_memory_of_its_own(riffle, fiber):
    assert reduce(riffle, KEYS.astype(">i4"), "plus", env=fiber) == str(KEYS.sum())


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        ([1j], "complex"),
        (["text"], "<U4"),
        (np.zeros(2, "i4,f4"), "dtype"),
        (np.array([5], "M8[s]"), "times"),
    ],
)
def test_what_is_no_number(riffle, array, cause):
    message = riffle.refusal("reduce", save("a.npy", array), "--op=plus")
    assert message.startswith("riffle: a.npy: ")
    assert cause in message


def test_shapes_that_disagree(riffle):
    files = save("a.npy", np.ones((2, 3))), save("b.npy", np.ones((3, 2)))
    message = riffle.refusal("dot", *files, "--semiring=plus_times")
    assert "b.npy: has the shape (3, 2), and a.npy has (2, 3)" in message


def test_saved_files(riffle, arrays):
    for name in ["big_endian", "half", "flags", "header_v3", "empty", "rows_fortran_order"]:
        file = arrays / f"format/{name}.npy"
        assert riffle.json("reduce", file, "--op=plus")["value"] == np.load(file).sum()


@pytest.mark.parametrize(
    "line",
    [
        "reduce a.npy --op min",
        "inclusive_scan a.npy",
        "exclusive_scan --type int32 --items 8 --op max",
        "dot a.npy a.npy --semiring min_plus",
        "sparse_dot --type float32,float32 --items 8 --index-type int32",
    ],
)
def test_explain(riffle, line):
    save("a.npy", KEYS.reshape(2, 4))
    plan = riffle.json("explain", *line.split())
    assert (plan["primitive"], plan["rows"]) == (line.split()[0], 8)
    assert plan["launches"]
