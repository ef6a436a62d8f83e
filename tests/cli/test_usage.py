"""The grammar, the exit statuses, and `riffle devices`."""

import json
import re
import shlex
from pathlib import Path

import pytest
from support import KEYS, NEGATIVE, save

PARTITION = "partition a.npy --where x -o out"
BY = "partition a.npy --by x -o out"
MXM = "mxm a.mtx b.mtx -o out"
EXPLAIN = "explain count --where x"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "partition"),
        ("shuffle", "shuffle"),
        ("devices --fast", "--fast"),
        ("partition a.npy -o out", "--where"),
        ("partition a.npy --where x", "--output"),
        ("partition --where x -o out", "columns"),
        ("partition a.npy --where x -o ''", "empty"),
        (f"{PARTITION} --where y", "--where"),
        (f"{PARTITION} --by x --buckets 2", "excludes"),
        (f"{PARTITION} --buckets 2", "--by"),
        (BY, "--buckets"),
        (f"{BY} --buckets 0", "1 to 16777216"),
        (f"{BY} --buckets 16777217", "1 to 16777216"),
        (f"{BY} --buckets 2.5", "2.5"),
        (f"{BY} --buckets 2 --order reversed", "reversed"),
        (f"{PARTITION} --order sorted", "stable, unordered, reversed"),
        (f"{PARTITION} --param v", "NAME=VALUE"),
        (f"{PARTITION} --param v=1 --param v:int8=2", "twice"),
        (f"{PARTITION} --param v=9,5", "9,5"),
        (f"{PARTITION} --param v=9.5f", "9.5f"),
        (f"{PARTITION} --param v=0x10", "0x10"),
        (f"{PARTITION} --param v=+-1", "+-1"),
        (f"{PARTITION} --param v=1e999", "float64"),
        (f"{PARTITION} --param v=18446744073709551616", "uint64"),
        (f"{PARTITION} --param v=-9223372036854775809", "int64"),
        (f"{PARTITION} --param v:uint8=256", "0 to 255"),
        (f"{PARTITION} --param v:uint8=-1", "0 to 255"),
        (f"{PARTITION} --param v:int32=1.5", "int32"),
        (f"{PARTITION} --param v:float=1", "float32"),
        (f"{PARTITION} --param v:float16=1", "float32"),
        (f"{PARTITION} --use a=1 --use a=2", "twice"),
        ("explain sort a.npy --where x", "partition_copy"),
        ("explain histogram a.npy --where x", "--by"),
        ("explain select a.npy --by x --buckets 2", "--where"),
        ("explain gather a.npy --where x", "no --where"),
        (f"{EXPLAIN} a.npy --index-type int32", "no --index-type"),
        (EXPLAIN, "--type"),
        (f"{EXPLAIN} --type int8", "--items"),
        (f"{EXPLAIN} --type int8 --items=-1", "from 0 up"),
        (f"{EXPLAIN} --type int8, --items 1", "one of"),
        (f"{EXPLAIN} --type int8 --items 1 a.npy", "excludes"),
        (f"{EXPLAIN} a.npy --show all", "source, log, ptx"),
        ("reduce a.npy", "--op"),
        ("reduce a.npy --op sum", "plus, times, min, max"),
        ("reduce a.npy a.npy --op plus", "one array"),
        ("dot a.npy a.npy", "--semiring"),
        ("dot a.npy --semiring plus_times", "two arrays"),
        (f"{MXM} --semiring min_plus", "--mask"),
        (f"{MXM} --mask m.mtx --semiring tropical", "plus_times, min_plus"),
        (f"{MXM} c.mtx --mask m.mtx --semiring min_plus", "two .mtx files"),
        ("triangles a.mtx b.mtx", "one .mtx file"),
        ("explain mxm a.mtx b.mtx", "--mask"),
        ("explain triangles a.mtx --semiring min_plus", "no --semiring"),
        ("explain dot a.npy a.npy --op min", "no --op"),
        ("explain reduce a.npy --mask m.mtx", "no --mask"),
        ("explain reduce a.npy --where x", "no --where"),
        ("explain sparse_dot a.npy a.npy", "--type"),
    ],
)
def test_bad_usage(riffle, line, cause):
    save("a.npy", KEYS)
    assert cause in riffle.refusal(*shlex.split(line), status=2)
    assert not Path("out").exists()


@pytest.mark.parametrize("flags", [("--device", "cuda:99"), ("--config", "missing.yaml")])
def test_failure(riffle, flags):
    assert flags[1] in riffle.refusal("partition", save("a.npy", KEYS), *NEGATIVE, *flags)
    assert not Path("out").exists()


def test_result_that_cannot_be_printed(riffle):
    with open("/dev/full", "w") as full:
        assert "standard output" in riffle.refusal("devices", stdout=full)


def test_version_and_help(riffle):
    assert re.fullmatch(r"riffle \d+\.\d+\.\d+\n", riffle.run("--version").stdout)
    assert "--where" in riffle.run("partition", "--help").stdout


def test_common_flags_go_before_or_after_the_command(riffle):
    Path("c.yaml").write_text("version: 1\ntuning: [{match: {backend: cpu}, use: {threads: 1}}]\n")
    flags = ("--device", "cpu", "--config", "c.yaml", "--json")
    line = (*EXPLAIN.split(), save("a.npy", KEYS))
    plan = json.loads(riffle.run(*flags, *line).stdout)
    assert plan == json.loads(riffle.run(*line, *flags).stdout)
    assert (plan["device"], Path(plan["rule"]).name) == ("cpu:0", "c.yaml:2")


def test_devices_and_reasons(riffle):
    Path("plugins").mkdir()
    Path("plugins/riffle-broken.so").write_text("not a library")
    Path("c.yaml").write_text("version: 1\nbackends: [broken, cpu]\nplugin_paths: [plugins]\n")
    report = riffle.json("devices", "--config", "c.yaml")
    broken, cpu = report["backends"]
    assert (broken["loaded"], cpu["loaded"]) == (False, True)
    assert "riffle-broken.so" in broken["problem"]
    (device,) = report["devices"]
    assert device["host_memory"]
    assert device["multiprocessors"] >= 1

    text = riffle.run("devices", "--config", "c.yaml").stdout
    assert broken["problem"] in text
    assert device["name"] in text
