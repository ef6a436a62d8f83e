"""Results of `riffle partition`, against NumPy."""

import numpy as np
import pytest
from support import KEYS, NEGATIVE, load, save

SCALARS = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"]


def test_stiffness_matrix(riffle, arrays):
    files = [arrays / f"real/stiffness_{name}.npy" for name in ("value", "row", "col")]
    assert riffle.check_partition(files, load(files[0]) < 0)["offsets"] == [0, 45520, 83883]


def test_friend_graph(riffle, arrays):
    files = [arrays / f"real/friend_{name}.npy" for name in ("from", "to")]
    report = riffle.check_partition(files, load(files[0]) < 1000, where="x < 1000")
    assert report["offsets"] == [0, 15737, 88234]


def test_text_report_has_offsets_device_and_speed(riffle):
    device = riffle.json("devices", "--device", "auto")["devices"][0]["id"]
    result = riffle.run("partition", save("a.npy", KEYS), *NEGATIVE)
    offsets, device_line, speed = (line.split() for line in result.stdout.splitlines())
    assert offsets == ["offsets", "0", "3", "8"]
    assert device_line[:2] == ["device", device]
    assert (speed[:3], speed[-1]) == (["speed", "32", "B"], "GB/s")


@pytest.mark.parametrize("scalar", SCALARS)
@pytest.mark.parametrize("byte_order", "<>")
def test_every_scalar_is_a_key(riffle, scalar, byte_order):
    keys = np.random.default_rng(1).integers(0, 100, 5001).astype(byte_order + scalar)
    riffle.check_partition([save("a.npy", keys)], keys < 40, where="x < 40")


@pytest.mark.parametrize("seed", range(12))
def test_random_tables(riffle, seed):
    random = np.random.default_rng(seed)
    rows = [0, 1, 255, 257, 4097, 70001][seed % 6]
    keys = random.random(rows) - random.choice([0, 0.01, 0.5, 0.99, 1])
    files = [save("keys.npy", keys)]
    for i in range(3):
        dtype = np.dtype(random.choice(["<", ">"]) + random.choice([*SCALARS, "S3", "V7", "M8[s]"]))
        shape = (rows, *random.integers(1, 5, random.integers(0, 4)))
        items = np.frombuffer(random.bytes(int(np.prod(shape)) * dtype.itemsize), dtype)
        files.append(save(f"{i}.npy", items.reshape(shape, order=random.choice(["C", "F"]))))
    riffle.check_partition(files, keys < 0)


def test_expression_reads_every_column(riffle):
    a, b = KEYS, np.linspace(-4, 4, 8).astype(">f8")
    files = [save("a.npy", a), save("b.npy", b)]
    riffle.check_partition(files, -a > b, where="-x0 > x1")


@pytest.mark.parametrize("order", ["reversed", "unordered"])
def test_other_orders(riffle, order):
    keys = np.random.default_rng(2).standard_normal(100_003)
    files = [save("keys.npy", keys), save("rows.npy", np.arange(len(keys)))]
    selected, rest = np.flatnonzero(keys < 0), np.flatnonzero(keys >= 0)
    report = riffle.json("partition", *files, *NEGATIVE, "--order", order)
    assert report["offsets"] == [0, len(selected), len(keys)]
    rows = load("out/rows.npy")
    assert np.array_equal(load("out/keys.npy"), keys[rows])
    if order == "unordered":
        rows = np.r_[np.sort(rows[: len(selected)]), np.sort(rows[len(selected) :])[::-1]]
    assert np.array_equal(rows, np.r_[selected, rest[::-1]])


@pytest.mark.parametrize(
    ("parameter", "keys"),
    [
        ("v=9007199254740993", np.array([2**53, 2**53 + 1], "i8")),
        ("v=-9223372036854775808", np.array([1 - 2**63, -(2**63)], "i8")),
        ("v=18446744073709551615", np.array([2**64 - 2, 2**64 - 1], "u8")),
        ("v=010", np.array([8, 10], "i8")),
        ("v=+1e-1", np.array([np.float32(0.1), 0.1], "f8")),
        ("v:float32=0.1", np.array([0.1, np.float32(0.1)], "f8")),
        ("v=-inf", np.array([np.inf, -np.inf], "f8")),
        ("v:int8=-128", np.array([128, -128], "i8")),
        ("v:bool=true", np.array([0, 1], "i8")),
    ],
)
def test_parameter_is_exact(riffle, parameter, keys):
    mask = np.array([False, True])
    riffle.check_partition([save("a.npy", keys)], mask, "--param", parameter, where="x == v")


def test_parameters_may_precede_the_files(riffle):
    bounds = ("--param", "low=-2", "--param", "high=4.5")
    where = ("--where", "low < x && x < high")
    report = riffle.json("partition", *bounds, save("a.npy", KEYS), *where, "-o", "out")
    assert report["offsets"] == [0, np.count_nonzero((KEYS > -2) & (KEYS < 4.5)), 8]
