"""Runs RIFFLE_BIN (default: build/bin/riffle) on RIFFLE_DEVICE (default: cpu)."""

import os
import shutil
from pathlib import Path

import pytest

pytest.register_assert_rewrite("support")

from support import Riffle  # noqa: E402


@pytest.fixture(scope="session")
def environment(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    env = {k: v for k, v in os.environ.items() if k not in ("RIFFLE_CONFIG", "RIFFLE_DEBUG")}
    return env | {
        "XDG_CONFIG_HOME": str(home / "config"),
        "RIFFLE_CACHE_DIR": str(home / "cache"),
        "RIFFLE_DEVICE": env.get("RIFFLE_DEVICE") or "cpu",
        # A killed run cannot remove the compiler's folder.
        "TMPDIR": str(tmp_path_factory.mktemp("tmp")),
    }


@pytest.fixture(scope="session")
def binary():
    default = Path(__file__).resolve().parents[2] / "build/bin/riffle"
    path = shutil.which(os.environ.get("RIFFLE_BIN", default))
    assert path, "build the command, or set RIFFLE_BIN to its path"
    return os.path.abspath(path)


@pytest.fixture
def riffle(binary, environment, tmp_path, monkeypatch):
    """The command. The test runs in an empty folder of its own."""
    monkeypatch.chdir(tmp_path)
    return Riffle(binary, environment)


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("RIFFLE_TEST_DATA"):
        pytest.skip("RIFFLE_TEST_DATA is unset")
    return Path(os.environ["RIFFLE_TEST_DATA"]).resolve()


@pytest.fixture(scope="session")
def arrays(data):
    return data / "arrays"


@pytest.fixture(scope="session")
def matrices(data):
    return data / "matrices"


@pytest.fixture(scope="session")
def fiber(binary):
    """The environment in which the GPU's kernels run on the CPU."""
    config = Path(binary).parents[1] / "tests/fiber/fiber.yaml"
    if not config.with_name("riffle-fiber.so").exists():
        pytest.skip("the fiber plugin is not built")
    return {"RIFFLE_CONFIG": str(config), "RIFFLE_DEVICE": "fiber"}
