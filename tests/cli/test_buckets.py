"""Results of `riffle partition --by`, against NumPy's stable sort."""

import os
from pathlib import Path

import numpy as np
import pytest
from support import KEYS, load, save, snapshot


def test_friend_graph(riffle, arrays):
    files = [arrays / f"real/friend_{name}.npy" for name in ("to", "from")]
    report = riffle.check_buckets(files, load(files[0]) % 5, 5, "x % 5")
    assert report["offsets"] == [0, 17069, 34450, 51607, 69524, 88234]


@pytest.mark.parametrize("count", [1, 3, 256, 1000, 1 << 16])
@pytest.mark.parametrize("rows", [0, 1, 70001])
def test_random_tables(riffle, count, rows):
    random = np.random.default_rng(count + rows)
    keys = random.integers(0, 1 << 31, rows).astype(random.choice(["<u4", ">u4"]))
    wide = random.integers(0, 256, (rows, 3)).astype("u1", order="F")
    files = [save("wide.npy", wide), save("keys.npy", keys), save("rows.npy", np.arange(rows))]
    riffle.check_buckets(files, keys % count, count, "x1 % k", f"--param=k={count}")


def test_unordered(riffle):
    keys = np.random.default_rng(3).integers(0, 1000, 100_003)
    files = [save("keys.npy", keys), save("rows.npy", np.arange(len(keys)))]
    riffle.run("partition", *files, "--by=x / 10", "--buckets=100", "--order=unordered", "-oout")
    rows = load("out/rows.npy")
    assert np.array_equal(np.sort(rows), np.arange(len(keys)))
    assert np.array_equal(load("out/keys.npy"), keys[rows])
    assert np.array_equal(keys[rows] // 10, np.sort(keys // 10))


def test_summary_of_many_buckets_is_short(riffle):
    keys = save("a.npy", np.array([1, 5, 1, 2**20 - 1]))
    text = riffle.run("partition", keys, "--by=x", f"--buckets={2**20}", "-oout").stdout
    offsets, buckets, _device, _speed = (" ".join(line.split()) for line in text.splitlines())
    assert offsets == "offsets 0 0 2 2 ... 3 4"
    assert buckets == "buckets 1048576, of 0 to 2 rows; 1048573 are empty"
    assert len(load("out/offsets.npy")) == 2**20 + 1


@pytest.mark.parametrize("bad", [-1, 10])
def test_bad_id_is_named_and_leaves_no_output(riffle, bad):
    ids = np.arange(50_000) % 10
    ids[[43_210, 49_000]] = bad
    line = ("partition", save("a.npy", ids), "--by=x", "--buckets=10", "-oout")
    assert f"row 43210 has the bucket id {bad}," in riffle.refusal(*line)
    assert not os.listdir("out")

    riffle.check_partition([save("b.npy", KEYS)], KEYS < 0)
    before = snapshot("out")
    riffle.refusal(*line)
    assert snapshot("out") == before


def test_small_memory_budget_gives_the_same_result(riffle):
    Path("c.yaml").write_text("version: 1\nmemory_budget: 2000000\n")
    keys = np.random.default_rng(4).integers(0, 1 << 40, 1_000_003)
    riffle.check_buckets([save("a.npy", keys)], keys % 7, 7, "x % 7", "--config=c.yaml")
