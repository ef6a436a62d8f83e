"""Matrix Market files as users save them, and those that must be refused."""

import bz2
import gzip
import math
from pathlib import Path

import numpy as np
import pytest
import scipy.io
from matrix_support import BANNER, entries, mxm_line, read_back, write

CLEAN = BANNER + "coordinate real general\n3 3 3\n1 2 1.5\n3 1 -250\n2 3 0.125\n"
REAL = "coordinate real general|3 3 "


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r\r\n"),
        "\ufeff" + CLEAN,
        "\n% made by hand\n" + CLEAN.replace("\n", "\n \t\n\n"),
        CLEAN.replace("\n", "\n% 1 1 1\n  %% né\n"),
        CLEAN.replace("5\n", "5% why\n").replace("0\n", "0 % not\n"),
        CLEAN.upper(),
        CLEAN.lower()[1:],
        CLEAN.replace(" ", " \t ").replace("\n", " \n  "),
        CLEAN.rstrip(),
        CLEAN.replace("real", "double"),
        CLEAN.replace("1 2 1.5", "+1 002 +.15D+01").replace("-250", "-2.5d2"),
        CLEAN.replace("0.125", "1.25-001").replace("-250", "-250."),
        CLEAN.replace("3 1 ", "3.0 1.000000000000000000e+00 "),
    ],
)
def test_spellings(riffle, text):
    Path("a.mtx").write_bytes(text.encode())
    assert read_back(riffle, "a.mtx", (3, 3)) == {(0, 1): 1.5, (2, 0): -250, (1, 2): 0.125}


@pytest.mark.parametrize(
    "text",
    [
        "coordinate integer symmetric|3 3 3|2 1 5|2 2 7|1 3 9",
        "coordinate integer skew-symmetric|3 3 2|2 1 5|3 2 -7",
        "coordinate real hermitian|3 3 2|2 1 5|3 3 7",
        "coordinate real general|3 3 4|2 1 5|1 1 0|2 1 -5|2 1 0.5",
        "coordinate pattern symmetric|3 3 3|2 1|2 1|3 3",
        "coordinate integer general|3 3 2|1 1 9223372036854775807|2 1 -9007199254740993",
        "coordinate unsigned-integer general|3 3 1|1 1 4611686018427387905",
        "coordinate real general|3 3 4|1 1 1e999|1 2 -Inf|2 2 1e-999|3 3 5e-324",
        "coordinate real general|3 3 2|1 1 0.30000000000000004|2 2 -2.2250738585072014e-308",
        "array integer general|3 3|1|2|3|4|0|6|7|8|9",
        "array real symmetric|3 3|1|2|3|4|5|6",
        "array real skew-symmetric|3 3|1|2|3",
    ],
)
def test_forms_are_read_as_scipy_reads_them(riffle, text):
    write("a.mtx", text)
    assert read_back(riffle, "a.mtx", (3, 3)) == entries("a.mtx")
    riffle.run(*mxm_line("eye.mtx", "a.mtx", "all.mtx"))
    assert entries("c.mtx") == entries("a.mtx")


def test_nan(riffle):
    assert math.isnan(read_back(riffle, write("a.mtx", REAL + "1|1 1 NaN"), (3, 3))[0, 0])


def test_saved_files(riffle, matrices):
    for file in [*matrices.glob("format/*.mtx"), matrices / "real/fs_183_1.mtx"]:
        # SciPy takes neither comments among the entries nor every letter case.
        banner, *lines = file.read_text().splitlines()
        kept = [line for line in lines if line.strip() and not line.startswith("%")]
        clean = write("clean.mtx", "|".join([" ".join(banner.lower().split()[2:]), *kept]))
        if "complex" in banner:
            assert "complex" in riffle.refusal(*mxm_line(file, file, file))
        else:
            assert read_back(riffle, file, scipy.io.mminfo(clean)[:2]) == entries(clean), file


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sparse real general|1 1 0", "line 1: the banner's format is 'sparse'"),
        ("coordinate real|1 1 0", "line 1: the banner's symmetry is missing"),
        ("array pattern general|1 1", "line 1: an array lists values"),
        ("coordinate pattern skew-symmetric|1 1 0", "line 1: a skew-symmetric matrix needs"),
        ("coordinate real general\r1 1 0\r% end", "line 1: the line ends with a carriage return"),
        ("coordinate real general|% no more", "line 3: the file ends before its size line"),
        ("coordinate real general|3 3", "line 2: the number of entries is missing"),
        ("coordinate real general|3 -3 0", "line 2: the number of columns is -3"),
        ("coordinate real symmetric|3 4 0", "line 2: a symmetric matrix must be square"),
        (REAL + "3|1 1 1||2 2 2", "line 5: the file ends after 2 of the 3 entries that line 2"),
        (REAL + "9000000000000000000|1 1 1", "line 3: the file ends after 1 of"),
        ("array real general|3000000 3000000|1", "line 3: the file ends after 1 of"),
        ("array real general|9000000000 9000000000", "line 2: the size line claims 2^63"),
        (REAL + "1|1 1 1|% x|2 2 2", "line 5: the file goes on past the 1 entries"),
        (REAL + "1|0 1 1", "line 3: the row is 0, outside 1 to 3; Matrix Market counts from 1"),
        (REAL + "1|1 4 1", "line 3: the column is 4, outside 1 to 3"),
        (REAL + "1|1 1.5 1", "line 3: the column is '1.5'"),
        (REAL + "2|1 1|2 2 2", "line 3: the value is missing"),
        (REAL + "1|1 1 1,5", "line 3: the value is '1,5'"),
        (REAL + "1|1 1 1e", "line 3: the value is '1e'"),
        (REAL + "1|1 1 +-1", "line 3: the value is '+-1'"),
        (REAL + "1|1 1 \x1b[2J", r"line 3: the value is '\x1b[2J'"),
        (REAL + "1|1 1 1 234", "line 3: '234' follows the value"),
        ("coordinate pattern general|3 3 1|1 1 7", "line 3: '7' follows the column"),
        ("coordinate integer general|3 3 1|1 1 2.5", "line 3: the value is '2.5', not an integer"),
        ("coordinate integer general|3 3 1|1 1 9223372036854775808", "line 3: the value is '922"),
        ("array integer skew-symmetric|2 2|-9223372036854775808", "line 3: the value's mirror"),
        ("coordinate real general|3 4 0", "line 2: the matrix is 3 x 4, but a graph's must be"),
        (
            "coordinate pattern general|2000000000 2000000000 1|1 2",
            "line 2: the matrix is 2000000000 x 2000000000, but the limit for 1 entries is 67",
        ),
    ],
)
def test_faults_give_file_and_line(riffle, text, message):
    assert riffle.refusal("triangles", write("g.mtx", text)).startswith(f"riffle: g.mtx: {message}")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (gzip.compress(CLEAN.encode()), "gzip"),
        (bz2.compress(CLEAN.encode()), "bzip2"),
        (CLEAN.encode("utf-16"), "UTF-16"),
        (b"\x93NUMPY\x01\x00", ".npy"),
        (CLEAN.replace(" ", "\xa0").encode(), "plain spaces"),
        (b"PK\3\4", ".npz"),
        (b"0 1\n1 2\n", "%%MatrixMarket"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files(riffle, content, cause):
    Path("g.mtx").write_bytes(content)
    assert cause in riffle.refusal("triangles", "g.mtx")


def test_file_of_many_chunks(riffle):
    count = 150_000
    random = np.random.default_rng(5)
    values = (random.standard_normal(count) * 10.0 ** random.integers(-300, 300, count)).tolist()
    lines = [f"{row + 1} 1 {value!r}" for row, value in enumerate(values)]
    lines[70_000:70_000] = ["", "% between"]
    head = f"coordinate real general|{count} 1 {count}|"
    one = write("one.mtx", "coordinate pattern general|1 1 1|1 1")
    line = mxm_line(write("a.mtx", head + "|".join(lines)), one, "a.mtx")
    riffle.run(*line)
    assert entries("c.mtx") == {(row, 0): value for row, value in enumerate(values)}

    lines[100_000] = lines[140_000] = "1 1 x"
    write("a.mtx", head + "|".join(lines))
    assert "a.mtx: line 100003: " in riffle.refusal(*line)
