"""`riffle explain parallel_for`, and the config's schedules for named kernels."""

from pathlib import Path

import pytest

PLANE = ("explain", "parallel_for", "--name=plane", "--loop=i=1000000", "--loop=j=n")
N = "--param=n=100"


def configure(backend, loops, more=""):
    Path("site.yaml").write_text(
        f"version: 1\nschedule:\n  {backend}:\n    kernels:\n      plane: {loops}\n    {more}\n"
    )
    return "--config=site.yaml"


@pytest.fixture
def gpu(riffle):
    backends = {backend["name"]: backend for backend in riffle.json("devices")["backends"]}
    if not backends["cuda"]["loaded"]:
        pytest.skip("the cuda plugin is not built")
    return "--device=cuda:sm_90"


def test_the_config_schedules_a_named_kernel_for_one_backend(riffle):
    line = (*PLANE, N, "--device=cpu")
    plan = riffle.json(*line, configure("cpu", "{i: OpenMP}"), env={"OMP_NUM_THREADS": "3"})
    assert plan["policy"]["loop i"] == {"value": "openmp", "origin": "site.yaml:5"}
    assert plan["policy"]["loop j"] == {"value": "serial", "origin": "the code"}
    assert plan["launches"][0]["grid"] == 3
    assert riffle.json(*line, configure("cuda", "{i: openmp}"))["launches"][0]["grid"] == 1


def test_the_resolved_launch(riffle, gpu):
    config = configure("cuda", "{i: {dimension: y}, j: {dimension: x}}", "block_size: {x: 256}")
    (launch,) = riffle.json(*PLANE, N, gpu, config)["launches"]
    assert launch["detail"] == (
        "grid 1 x 65535 x 1, block 256 x 4 x 1; "
        "i < 1000000 on blockIdx.y and threadIdx.y in 4 launches; "
        "j < 100 on blockIdx.x and threadIdx.x"
    )


def test_tiles_and_shared_arrays(riffle, gpu):
    (launch,) = riffle.json(
        *("explain", "parallel_for", gpu, N, "--buffer=x:float16"),
        "--loop=t=n/32:blockIdx.x",
        "--loop=i=%t:{scope: threadIdx.x, nested_sync: true}",
        "--loop=t/j=32:{block_size: 2 waves}",
        "--shared=t/tile:float32[2][32]",
        "--body=tile[1][i] = x[t * 32 + i];",
        "--body=x[t * 32 + j] = tile[1][31 - j];",
    )["launches"]
    assert (launch["grid"], launch["block"], launch["shared_bytes"]) == (4, 64, 256)
    assert "then a barrier" in launch["detail"]


def test_a_refusal_names_the_configs_line(riffle, gpu):
    message = riffle.refusal(*PLANE, N, gpu, configure("cuda", "{i: blockIdx.z}"))
    assert all(part in message for part in ("loop i of plane", "site.yaml:5", "1000000", "65535"))
    message = riffle.refusal(*PLANE, N, gpu, configure("cuda", "{ii: blockIdx.x}"))
    assert 'site.yaml:5: unknown loop of plane "ii"; the nearest is "i"' in message


def test_a_misspelt_architecture_gets_a_warning(riffle, gpu):
    Path("site.yaml").write_text(
        "version: 1\ntuning: [{match: {backend: cuda, arch: [sm_120, sm90]}, use: {min_blocks: 1}}]"
    )
    warnings = riffle.run(*PLANE, N, gpu, "--config=site.yaml").stderr
    assert 'warning: site.yaml:2: arch is "sm90"' in warnings
    assert "sm_120" not in warnings


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (("parallel_for",), "takes --loop"),
        (("select", "--loop=i=4"), "takes no --loop"),
        (("parallel_for", "--loop=i=4:warp"), "threadIdx.z"),
        (("parallel_for", "--loop=i=4", "--loop=k/j=4"), "'k' is not the name"),
        (("parallel_for", "--loop=i=4", "--shared=i/s:int8[4"), "LOOP/NAME"),
        (("parallel_for", "--loop=i=4", "--buffer=x"), "NAME:TYPE"),
        (("parallel_for", "--loop=i=4", "--where=x"), "excludes"),
    ],
)
def test_bad_usage(riffle, flags, words):
    assert words in riffle.refusal("explain", *flags, status=2)
