"""No run destroys an input, and none leaves a result that only looks finished."""

import os
import resource
import signal
from pathlib import Path

import numpy as np
import pytest
from support import ENDLESS, KEYS, NEGATIVE, assert_partitioned, save, snapshot

POSITIVE = ("--where", "x > 0", "-o", "out")


@pytest.fixture
def files(riffle):
    """Two columns, whose partition by x < 0 is already in out/."""
    names = [save("a.npy", KEYS), save("b.npy", np.arange(8 << 15).reshape(8, -1))]
    riffle.check_partition(names, KEYS < 0)
    return names


@pytest.mark.parametrize("folder", [".", "link", "new/.."])
def test_output_folder_holds_the_input(riffle, folder):
    before = Path(save("a.npy", KEYS)).read_bytes()
    os.symlink(".", "link")
    message = riffle.refusal("partition", "a.npy", "--where", "x < 0", "-o", folder)
    assert "would replace the input a.npy" in message
    assert Path("a.npy").read_bytes() == before


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize("output", ["out/a.npy", "out/offsets.npy"])
@pytest.mark.parametrize("input_is_the_link", [False, True])
def test_output_is_linked_with_an_input(riffle, link, output, input_is_the_link):
    os.mkdir("out")
    real, alias = (output, "a.npy") if input_is_the_link else ("a.npy", output)
    link(os.path.abspath(save(real, KEYS)), alias)
    before = snapshot("out")
    assert "would replace the input" in riffle.refusal("partition", "a.npy", *NEGATIVE)
    assert snapshot("out") == before


@pytest.mark.parametrize("second", ["other/a.npy", "a.npy", "offsets.npy"])
def test_two_outputs_with_one_name(riffle, second):
    os.mkdir("other")
    message = riffle.refusal("partition", save("a.npy", KEYS), save(second, KEYS), *NEGATIVE)
    assert "two outputs" in message
    assert not Path("out").exists()


@pytest.mark.parametrize("folder", ["out/.riffle-new", "out/.riffle-old"])
def test_input_in_a_hidden_folder_is_kept(riffle, folder):
    os.makedirs(folder)
    assert "move it out" in riffle.refusal("partition", save(f"{folder}/a.npy", KEYS), *NEGATIVE)
    assert os.listdir(folder) == ["a.npy"]


def test_folder_in_the_way_is_kept(riffle):
    os.makedirs("out/a.npy/precious")
    assert "not a file" in riffle.refusal("partition", save("a.npy", KEYS), *NEGATIVE)
    assert Path("out/a.npy/precious").exists()


def test_output_folder_is_a_file(riffle):
    Path("out").write_text("notes")
    assert "output folder" in riffle.refusal("partition", save("a.npy", KEYS), *NEGATIVE)
    assert Path("out").read_text() == "notes"


def test_second_run_replaces_its_own_files_alone(riffle, files):
    Path("out/notes.txt").write_text("notes")
    os.chmod("out/a.npy", 0o600)
    os.remove("out/b.npy")
    os.symlink("notes.txt", "out/b.npy")
    riffle.check_partition(files, KEYS > 0, where="x > 0")
    assert sorted(os.listdir("out")) == ["a.npy", "b.npy", "notes.txt", "offsets.npy"]
    assert Path("out/notes.txt").read_text() == "notes"
    assert os.stat("out/a.npy").st_mode & 0o777 == 0o600


def test_bad_operator_keeps_the_earlier_result(riffle, files):
    before = snapshot("out")
    assert "typo" in riffle.refusal("partition", *files, "--where", "x < typo", "-o", "out")
    assert snapshot("out") == before


def test_no_room_keeps_the_earlier_result(riffle, files):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    before = snapshot("out")
    message = riffle.refusal("partition", *files, *POSITIVE, preexec_fn=limit_file_size)
    assert "b.npy: cannot reserve" in message
    assert snapshot("out") == before


@pytest.mark.parametrize(("number", "status"), [(signal.SIGKILL, -9), (signal.SIGBUS, 1)])
def test_death_while_writing_keeps_the_earlier_result(riffle, files, number, status):
    before = snapshot("out")
    with riffle.start("partition", *files, "--where", ENDLESS, "-o", "out", "--device=cpu") as run:
        while run.poll() is None and not Path("out/.riffle-new/b.npy").exists():
            pass
        run.send_signal(number)
        run.communicate()
    assert run.returncode == status
    assert snapshot("out") == before | {".riffle-new": None}

    riffle.check_partition(files, KEYS > 0, where="x > 0")
    assert snapshot("out").keys() == before.keys()


@pytest.mark.parametrize("watched", ["offsets.npy", "0.npy"])
def test_kill_while_replacing_never_mixes_old_and_new(riffle, watched):
    names = [save(f"{i}.npy", KEYS) for i in range(12)]
    riffle.check_partition(names, KEYS < 0)
    old = snapshot("out")
    with riffle.start("partition", *names, *POSITIVE) as run:
        while run.poll() is None and os.path.exists(f"out/{watched}"):
            pass
        run.kill()
    left = {name: data for name, data in snapshot("out").items() if data is not None}
    riffle.check_partition(names, KEYS > 0, where="x > 0")
    new = snapshot("out")
    assert left.items() <= old.items() or left.items() <= new.items()
    assert "offsets.npy" not in left or left in (old, new)


def test_simultaneous_runs_leave_one_whole_result(riffle, files):
    where = ("--where", "x < limit", "-o", "out")
    runs = [riffle.start("partition", *files, *where, f"--param=limit={i}") for i in (-5, 0, 4, 6)]
    assert [(run.communicate(), run.returncode)[1] for run in runs] == [0] * 4
    selected = np.load("out/offsets.npy")[1]
    assert_partitioned(files, np.sort(KEYS)[selected] > KEYS)


@pytest.mark.parametrize(
    "name", [b"caf\xe9.npy", b'a b,"c"\n{0}$(d).npy', b"[a,b].npy", b"[a,b]", b"[]", b"explain"]
)
def test_any_file_name(riffle, name):
    report = riffle.check_partition([save(os.fsdecode(name), KEYS)], KEYS < 0)
    assert report["files"] == ["out/" + name.decode(errors="replace"), "out/offsets.npy"]
