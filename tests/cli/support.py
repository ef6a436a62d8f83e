"""The command as an object, and NumPy as its reference."""

import json
import subprocess
from pathlib import Path

import numpy as np

KEYS = np.array([5, -2, 7, 0, -9, 3, -1, 8], dtype="<i4")
NEGATIVE = ("--where", "x < 0", "-o", "out")
ENDLESS = "[] { for (volatile bool go = true; go;) {} return true; }()"


class Riffle:
    def __init__(self, binary, environment):
        self.binary = binary
        self.environment = environment

    def start(self, *args, env=None, **options):
        defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "errors": "replace"}
        return subprocess.Popen(
            [self.binary, *args], env=self.environment | (env or {}), **(defaults | options)
        )

    def run(self, *args, status=0, **options):
        with self.start(*args, **options) as process:
            try:
                out, err = process.communicate(timeout=120)
            finally:
                process.kill()
        assert process.returncode == status, err
        return subprocess.CompletedProcess(args, status, out, err)

    def json(self, *args, **options):
        return json.loads(self.run(*args, "--json", **options).stdout)

    def refusal(self, *args, status=1, **options):
        """The message of a run that must fail and print no result."""
        result = self.run(*args, status=status, **options)
        assert not result.stdout
        return result.stderr

    def check_partition(self, files, mask, *args, where="x < 0"):
        """Partitions `files` into out/, and compares every output with NumPy's."""
        report = self.json("partition", *files, "--where", where, "-o", "out", *args)
        assert report["offsets"] == [0, np.count_nonzero(mask), len(mask)]
        assert_partitioned(files, mask)
        return report

    def check_buckets(self, files, ids, count, by, *args):
        """The same for `count` buckets, where `ids` are NumPy's for the expression `by`."""
        report = self.json("partition", *files, "--by", by, f"--buckets={count}", "-oout", *args)
        assert report["offsets"] == assert_bucketed(files, ids, count)
        return report


def load(path):
    with open(path, "rb") as file:
        return np.lib.format.read_array(file, max_header_size=1 << 20)


def as_bytes(array):
    """Each element as opaque bytes, so that NaN payloads and padding are compared too."""
    return array.view(f"V{array.itemsize}")


def assert_partitioned(files, mask):
    assert_bucketed(files, ~mask, 2)


def assert_bucketed(files, ids, count):
    """Checks out/ against a stable sort by id, and returns the offsets."""
    offsets = load("out/offsets.npy")
    assert offsets.dtype == np.int64
    assert offsets.tolist() == [0, *np.bincount(ids, minlength=count).cumsum().tolist()]
    order = np.argsort(ids, kind="stable")
    for file in files:
        column, result = load(file), load(Path("out", Path(file).name))
        assert (result.dtype, result.shape) == (column.dtype, column.shape)
        assert as_bytes(result).tobytes() == as_bytes(column)[order].tobytes()
    return offsets.tolist()


def save(name, array, version=None):
    with open(name, "wb") as file:
        np.lib.format.write_array(file, np.asanyarray(array), version)
    return name


def save_raw(name, header, data=b""):
    """A version 2 file with exactly this header text."""
    size = len(header).to_bytes(4, "little")
    Path(name).write_bytes(b"\x93NUMPY\x02\x00" + size + header.encode() + data)
    return name


def snapshot(folder):
    """The bytes of each file in `folder`; None for a folder inside it."""
    return {p.name: p.read_bytes() if p.is_file() else None for p in Path(folder).iterdir()}
