"""The .npy reader: files as users save them, and files that are not what they claim."""

import os
import pickle
from pathlib import Path

import numpy as np
import pytest
from support import KEYS, NEGATIVE, load, save, save_raw


def header(descr="'<i4'", order="False", shape="(8,)"):
    return f"{{'descr': {descr}, 'fortran_order': {order}, 'shape': {shape}}}"


def assert_refused(riffle, file, cause):
    message = riffle.refusal("partition", file, *NEGATIVE)
    assert str(file) in message
    assert cause in message
    assert not Path("out").exists()


@pytest.mark.parametrize("name", ["little_endian", "big_endian", "half", "header_v2", "header_v3"])
def test_saved_keys(riffle, arrays, name):
    riffle.check_partition([arrays / f"format/{name}.npy"], KEYS < 0)


def test_saved_payloads_travel_whole(riffle, arrays):
    names = "flags big_endian rows_c_order rows_fortran_order timestamps labels records"
    files = [arrays / f"format/{name}.npy" for name in names.split()]
    riffle.check_partition(files, KEYS < 0, where="x")


def test_saved_empty_array(riffle, arrays):
    riffle.check_partition([arrays / "format/empty.npy"], np.zeros(0, bool))


def test_saved_archive(riffle, arrays):
    assert_refused(riffle, arrays / "format/archive.npz", "unzip it")


@pytest.mark.parametrize("dtype", ["<f4", ">f4"])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(1000, 6), (1000, 2, 3), (0, 6)])
def test_rows_are_indexed_in_c_order(riffle, dtype, order, shape):
    rows = np.random.default_rng(3).standard_normal(shape).astype(dtype, order=order)
    flat = rows.reshape(-1, 6)
    riffle.check_partition([save("a.npy", rows)], flat[:, 1] < flat[:, 4], where="x[1] < x[4]")


@pytest.mark.parametrize("dtype", ["<M8[ns]", ">M8[D]", "<m8[10s]"])
def test_times_are_int64(riffle, dtype):
    riffle.check_partition([save("a.npy", KEYS.astype(dtype))], KEYS < 0)


@pytest.mark.parametrize("dtype", ["<U2", ">U2", "S2"])
def test_strings_are_rows_of_code_units(riffle, dtype):
    riffle.check_partition([save("a.npy", KEYS.astype(dtype))], KEYS < 0, where="x[0] == '-'")


@pytest.mark.parametrize(
    ("dtype", "version"),
    [
        (np.dtype([("a", "u1"), ("b", ">f8"), ("c", "<U2")], align=True), (1, 0)),
        (np.dtype([("in", [("m", "<f4", (2, 3)), ("t", "<M8[s]")], (2,))]), (1, 0)),
        (np.dtype([(("title", "it's \"]\\"), "<i2"), ("größe", "u1")]), (1, 0)),
        (np.dtype([("価格", "<f4")]), (3, 0)),
        (np.dtype([(f"field{i}", "u1") for i in range(4096)]), (2, 0)),
        (np.dtype(np.longdouble), (1, 0)),
    ],
    ids=["padded", "nested", "quoted", "utf8", "long_header", "longdouble"],
)
def test_records_keep_their_dtype(riffle, dtype, version):
    records = np.frombuffer(np.random.default_rng(4).bytes(8 * dtype.itemsize), dtype)
    riffle.check_partition([save("a.npy", KEYS), save("b.npy", records, version)], KEYS < 0)


@pytest.mark.filterwarnings("ignore:Reading")
@pytest.mark.parametrize(
    "text",
    [
        header(shape="(8L,)"),
        header(order="True"),
        '{"shape":(8,),"fortran_order":False,"descr":"i4"}\n',
        *(header() + " " * spaces for spaces in range(4)),
    ],
)
def test_other_writers_headers(riffle, text):
    riffle.check_partition([save_raw("a.npy", text, KEYS.tobytes() + b"more")], KEYS < 0)


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.float32(1), "0-d"),
        (np.zeros((8, 0)), "rows of 0 bytes"),
        (np.zeros(8, "c8"), "complex"),
        (np.zeros(8, "O"), "pickled"),
        (np.zeros(8, [("a", "i4"), ("b", "O")]), "pickled"),
    ],
)
def test_unusable_arrays(riffle, array, cause):
    assert_refused(riffle, save("a.npy", array), cause)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"1,2,3\n", "not a .npy file"),
        (pickle.dumps(KEYS), "pickle"),
        (b"\x93NUMPY\x04\x00\x00\x00", "version 4.0"),
        (b"\x93NUMPY\x02\x00\xff\xff\xff\xff", "the limit is 1048576"),
    ],
    ids=["empty", "text", "pickle", "version", "header_size"],
)
def test_other_formats(riffle, content, cause):
    Path("a.npy").write_bytes(content)
    assert_refused(riffle, "a.npy", cause)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (header(shape=f"({2**40},)"), "cut short"),
        (header(shape=f"({2**40}, 2)", order="True", descr="'>i4'"), "cut short"),
        (header(shape=f"({2**62}, 4)"), "2^63"),
        (header(shape=f"({2**64},)"), "2^63"),
        (header(shape=f"(0, {2**40})"), "a row holds 1 to"),
        (header(shape="(-8,)"), "damaged"),
        (header(shape="8"), "not a tuple"),
        (header(shape="(" + "1," * 65 + ")"), "the limit is 64"),
        (header(descr="[" * 100_000), "limit of 64"),
        (header(descr="'<i3'"), "unknown dtype"),
        (header(descr="''"), "unknown dtype"),
        (header(descr="[('a',)]"), "unknown dtype"),
        (header(order="'False'"), "damaged"),
        (header(shape="(8,), 'shape': (4,)"), "damaged"),
        (header() + "}", "damaged"),
        ("{'descr\\", "damaged"),
    ],
    ids=lambda text: text[:60],
)
def test_lying_headers(riffle, text, cause):
    assert_refused(riffle, save_raw("a.npy", text, KEYS.tobytes()), cause)


@pytest.mark.parametrize("size", [6, 7, 9, 10, 60, 128, 159])
def test_cut_short(riffle, size):
    os.truncate(save("a.npy", KEYS), size)
    assert_refused(riffle, "a.npy", "cut short")


def test_damaged_headers_are_refused_or_read_as_numpy_reads_them(riffle):
    random = np.random.default_rng(5)
    text = header(descr="[('a', '<i2', (2,))]", shape="(4, 2)")
    for _ in range(200):
        at = random.integers(len(text))
        changed = text[:at] + random.choice([*"()[]{}',:\\ 19", ""]) + text[at + 1 :]
        save_raw("a.npy", changed, KEYS.tobytes())
        with riffle.start("partition", "a.npy", "--where", "0", "-o", "out", "--device=cpu") as run:
            message = run.communicate()[1]
        if run.returncode == 0:
            assert load("out/a.npy").tobytes() == load("a.npy").tobytes(), changed
        else:
            assert (run.returncode, message[:14]) == (1, "riffle: a.npy:"), changed


def test_things_that_are_not_files(riffle):
    os.mkfifo("pipe.npy")
    os.mkdir("folder.npy")
    assert_refused(riffle, "pipe.npy", "not a regular file")
    assert_refused(riffle, "folder.npy", "not a regular file")
    assert_refused(riffle, "missing.npy", "No such file")


def test_columns_of_different_lengths(riffle):
    files = save("a.npy", KEYS), save("b.npy", KEYS[:7])
    assert "b.npy: has 7 rows, and a.npy has 8" in riffle.refusal("partition", *files, *NEGATIVE)
