"""`riffle mxm`, `riffle triangles`, and their explanations."""

import csv
import operator
import os
import resource
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from matrix_support import entries, mxm_line, read_back, write, write_matrix
from support import snapshot

SEMIRINGS = {
    "plus_times": (sum, operator.mul),
    "min_plus": (min, operator.add),
    "max_plus": (max, operator.add),
    "plus_pair": (sum, lambda x, y: 1),
    "or_and": (any, lambda x, y: bool(x and y)),
}
TRIANGLE = "coordinate integer symmetric|3 3 3|2 1 1|3 1 0|3 2 3"


def random_matrix(seed, shape, density, dtype):
    """Small whole numbers, zero among them, so that sums are exact in any order."""
    random = np.random.default_rng(seed)
    places = np.nonzero(random.random(shape) < density)
    values = random.integers(-3, 4, len(places[0])).astype(dtype)
    return scipy.sparse.coo_matrix((values, places), shape)


def check_manifest(riffle, matrices, most_entries, **options):
    with open(matrices / "MANIFEST.tsv") as manifest:
        rows = list(csv.DictReader(manifest, delimiter="\t"))
    assert len(rows) == len(list(matrices.glob("*/*.mtx")))
    for row in (row for row in rows if int(row["entries"]) <= most_entries):
        line = "triangles", matrices / row["file"]
        if row["triangles"] == "NA":
            assert "square" in riffle.refusal(*line, **options)
        else:
            assert riffle.run(*line, **options).stdout == row["triangles"] + "\n", row["file"]


def test_manifest(riffle, matrices):
    check_manifest(riffle, matrices, np.inf)


@pytest.mark.parametrize("device", ["fiber:0", "fiber:1"])
def test_manifest_with_the_gpu_kernels(riffle, matrices, fiber, device):
    check_manifest(riffle, matrices, 1100, env=fiber | {"RIFFLE_DEVICE": device})


@pytest.mark.parametrize(("vertices", "density"), [(0, 0), (5, 0), (40, 1), (700, 0.05)])
def test_triangles_of_a_directed_graph_with_loops(riffle, vertices, density):
    graph = random_matrix(6, (vertices, vertices), density, int)
    graph.data[:] = 1
    lower = scipy.sparse.tril((graph + graph.T) > 0, -1).astype(int).tocsr()
    report = riffle.json("triangles", write_matrix("g.mtx", graph, symmetry="general"))
    assert report["triangles"] == (lower @ lower).multiply(lower).sum()
    assert (report["vertices"], report["edges"]) == (vertices, lower.nnz)


@pytest.mark.parametrize("semiring", SEMIRINGS)
@pytest.mark.parametrize("kinds", ["int int", "float int", "dense float", "dense dense"])
def test_semirings(riffle, semiring, kinds):
    for seed, (kind, shape) in enumerate(zip(kinds.split(), [(30, 50), (50, 20)], strict=True)):
        matrix = random_matrix(seed, shape, 0.15, float if kind == "dense" else kind)
        write_matrix(f"{'ab'[seed]}.mtx", matrix.toarray() if kind == "dense" else matrix)
    write_matrix("m.mtx", random_matrix(9, (30, 20), 0.5, int))
    report = riffle.json(*mxm_line("a.mtx", "b.mtx", "m.mtx", semiring))

    a, b, (add, multiply) = entries("a.mtx"), entries("b.mtx"), SEMIRINGS[semiring]
    terms = {
        (i, j): [multiply(a[i, k], b[k, j]) for k in range(50) if (i, k) in a and (k, j) in b]
        for i, j in entries("m.mtx")
    }
    expected = {place: add(some) for place, some in terms.items() if some}
    assert entries("c.mtx") == expected
    assert (report["rows"], report["columns"], report["entries"]) == (30, 20, len(expected))


def test_real_matrix_squared(riffle, matrices):
    file = matrices / "real/bcsstk13.mtx"
    riffle.run(*mxm_line(file, file, file))
    a = scipy.io.mmread(str(file)).tocsr()
    error = abs(scipy.io.mmread("c.mtx") - (a @ a).multiply(a != 0))
    assert (error > 1e-13 * (abs(a) @ abs(a))).nnz == 0


def test_stored_zero_counts_in_a_structural_mask_alone(riffle):
    line = mxm_line(*[write("a.mtx", TRIANGLE)] * 3)
    valued = {(0, 1): 0, (1, 0): 0, (1, 2): 0, (2, 1): 0}
    riffle.run(*line)
    assert entries("c.mtx") == valued | {(0, 2): 3, (2, 0): 3}
    riffle.run(*line, "--valued-mask")
    assert entries("c.mtx") == valued
    write("m.mtx", "array real general|3 3|0|0|1|0|0|0|0|0|-0")
    riffle.run(*mxm_line("a.mtx", "a.mtx", "m.mtx"))
    assert entries("c.mtx") == {(2, 0): 3}


def test_device_with_memory_of_its_own(riffle, fiber):
    a = write("a.mtx", "coordinate real skew-symmetric|3 3 3|3 1 2|2 1 0.5|3 1 4")
    assert read_back(riffle, a, (3, 3), env=fiber) == entries(a)


def test_empty_operands(riffle):
    none = write("none.mtx", "coordinate real general|0 0 0")
    riffle.run(*mxm_line(none, none, none))
    assert Path("c.mtx").read_text() == Path(none).read_text()
    assert read_back(riffle, write("a.mtx", "coordinate real general|3 4 0"), (3, 4)) == {}


@pytest.mark.parametrize("far", [2**31 - 2, 2**63 - 1])
def test_inner_dimension_needs_no_memory(riffle, far):
    a = write("a.mtx", f"coordinate integer general|1 {far} 2|1 {far} 3|1 1 5")
    b = write("b.mtx", f"coordinate integer general|{far} 1 1|{far} 1 7")
    riffle.run(*mxm_line(a, b, write("m.mtx", "coordinate pattern general|1 1 1|1 1")))
    assert entries("c.mtx") == {(0, 0): 21}


def test_shapes_that_disagree(riffle):
    a, wide = write("a.mtx", TRIANGLE), write("wide.mtx", "coordinate real general|%|3 4 0")
    assert "a.mtx: line 2: the matrix is 3 x 3, but needs" in riffle.refusal(*mxm_line(wide, a, a))
    assert "wide.mtx: line 3: the matrix is 3 x 4, but" in riffle.refusal(*mxm_line(a, a, wide))
    assert not Path("c.mtx").exists()


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("a.mtx", "would replace the input"),
        ("./m.mtx", "would replace the input"),
        ("soft.mtx", "would replace the input"),
        ("hard.mtx", "would replace the input"),
        (".", "give a file's name"),
        ("new/", "give a file's name"),
        ("c.mtx.gz", "plain text"),
    ],
)
def test_output_is_refused(riffle, output, cause):
    a, mask = write("a.mtx", TRIANGLE), write("m.mtx", TRIANGLE)
    os.symlink(a, "soft.mtx")
    os.link(a, "hard.mtx")
    before = snapshot(".")
    assert cause in riffle.refusal(*mxm_line(a, a, mask, output=output))
    assert snapshot(".") == before


def test_failed_write_keeps_the_earlier_result(riffle):
    line = mxm_line(*[write("a.mtx", TRIANGLE)] * 3, output="out/c.mtx")
    riffle.run(*line)
    before = snapshot("out")
    assert list(before) == ["c.mtx"]
    message = riffle.refusal(
        *line, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))
    )
    assert "cannot reserve" in message
    assert snapshot("out") == before


def test_explain_shows_the_groups(riffle):
    graph = write_matrix("g.mtx", random_matrix(10, (300, 300), 0.1, int))
    line = mxm_line(graph, graph, graph)
    plan = riffle.json("explain", *line)
    assert not Path("c.mtx").exists()
    assert plan["launches"]
    assert sum(group["entries"] for group in plan["groups"]) == len(entries(graph))
    assert plan["result_entries"] == riffle.json(*line)["entries"]

    line = "explain", "triangles", graph, "--use", "dot_method=search"
    plan = riffle.json(*line)
    assert plan["policy"]["dot_method"] == {"value": "search", "origin": "the call"}
    assert {group["method"] for group in plan["groups"]} - {"none"} == {"search"}
    assert f"ms  {plan['groups'][-1]['entries']} entries" in riffle.run(*line).stdout
