"""`riffle explain` reports what really runs."""

import re
from pathlib import Path

import numpy as np
import pytest
from support import KEYS, NEGATIVE, save

TABLE = ("--type", "float32", "--items", "1000000")
WHERE = ("--where", "x < 0")
BY = ("--by", "x * 100", "--buckets", "100")
SHAPE = (*TABLE, *WHERE)
KERNELS = {"cpu": ("look_back", "two_pass"), "cuda": ("one_pass", "two_pass")}


@pytest.fixture
def backend(riffle):
    return riffle.json("devices", "--device", "auto")["devices"][0]["backend"]


def write_rule(backend, kernel):
    Path("rules.yaml").write_text(
        "version: 1\n"
        "tuning:\n"
        f"  - {{match: {{backend: {backend}, primitive: partition}}, use: {{kernel: {kernel}}}}}\n"
    )


def test_one_rule_changes_the_kernel_and_not_the_result(riffle, backend):
    keys = np.random.default_rng(6).standard_normal(1 << 22).astype("f4")
    line = ("partition", save("a.npy", keys), *NEGATIVE, "--order=reversed", "--config=rules.yaml")
    launched = []
    for kernel in KERNELS[backend]:
        write_rule(backend, kernel)
        plan = riffle.json("explain", *line)
        assert plan["rule"].endswith("rules.yaml:3")
        assert plan["policy"]["kernel"] == {"value": kernel, "origin": plan["rule"]}
        launched.append([launch["kernel"] for launch in plan["launches"]])

        log = riffle.run(*line, env={"RIFFLE_DEBUG": "1"}).stderr
        assert re.findall(r"launch (.+?), grid", log) == launched[-1]
        assert np.array_equal(np.load("out/a.npy"), np.r_[keys[keys < 0], keys[keys >= 0][::-1]])
    assert launched[0] != launched[1]


def test_use_wins_over_a_rule(riffle, backend):
    ruled, used = KERNELS[backend]
    write_rule(backend, ruled)
    plan = riffle.json(
        "explain", "partition", *SHAPE, "--config=rules.yaml", f"--use=kernel={used}"
    )
    assert plan["policy"]["kernel"] == {"value": used, "origin": "the call"}


def test_unknown_knob(riffle):
    assert "kernle" in riffle.refusal("explain", "partition", *SHAPE, "--use", "kernle=x")


def test_files_and_types_give_one_plan(riffle):
    files = save("a.npy", KEYS), save("b.npy", np.zeros((8, 3), ">f2"))
    types = ("--type", "int32,float16[3]", "--items", "8")
    plan = riffle.json("explain", "partition", *files, *NEGATIVE)
    assert plan == riffle.json("explain", "partition", *types, "--where", "x < 0")
    assert (plan["types"], plan["rows"]) == (["int32", "float16[3]"], 8)
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("primitive", "routing"),
    [
        *[(p, WHERE) for p in ("partition", "partition_copy", "select", "select_indices", "count")],
        *[(p, BY) for p in ("bucket_partition", "permutation", "histogram")],
        ("gather", ()),
        ("scatter", ("--index-type", "uint32")),
    ],
)
def test_text_has_the_plan(riffle, primitive, routing):
    plan = riffle.json("explain", primitive, *TABLE, *routing)
    text = " ".join(riffle.run("explain", primitive, *TABLE, *routing).stdout.split())
    assert plan["primitive"] == primitive
    assert plan["launches"]
    for launch in plan["launches"]:
        assert f"kernel {launch['kernel']} " in text
        assert f"grid {launch['grid']} block {launch['block']} " in text
    for knob, setting in plan["policy"].items():
        assert f"{knob} {setting['value']} from {setting['origin']}" in text
    assert "occupancy" in text
    assert "scratch" in text


def test_partition_by_buckets_is_bucket_partition(riffle):
    plan = riffle.json("explain", "partition", *TABLE, *BY)
    assert plan == riffle.json("explain", "bucket_partition", *TABLE, *BY)
    assert plan["buckets"] == 100


def test_row_numbers_are_integers(riffle):
    assert "float32" in riffle.refusal("explain", "gather", *TABLE, "--index-type", "float32")


def test_show_source(riffle):
    assert "x < 0" in riffle.run("explain", "select", *SHAPE, "--show", "source").stdout


def test_architecture_needs_no_gpu(riffle):
    if not any(b["name"] == "cuda" and b["plugin"] for b in riffle.json("devices")["backends"]):
        pytest.skip("built without CUDA")
    line = ("explain", "partition", *SHAPE, "--device", "cuda:sm_90")
    plan = riffle.json(*line)
    assert plan["arch"] == "sm_90"
    assert all(0 < launch["occupancy"] <= 1 for launch in plan["launches"])
    assert ".target sm_90" in riffle.run(*line, "--show", "ptx").stdout
