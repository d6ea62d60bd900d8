import os
import shutil
from importlib.util import find_spec

import pytest
from hypothesis import settings

from seqdemo.store.find import PRETRAINED
from tests.hub_stand_in import HubStandIn

# No test may reach the real Hub, or see the developer's token.
os.environ["HF_HUB_OFFLINE"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["HF_TOKEN_PATH"] = os.path.join(os.path.dirname(__file__), "no-token")
os.environ.pop("HF_TOKEN", None)
os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # for the tests that import ONNX Runtime themselves
os.environ.setdefault("OMP_NUM_THREADS", "1")  # each of pytest's workers has one core
# As seqdemo would. An import of JAX or Keras sets it lower, for each process that a test starts.
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

# TensorFlow has no wheel for some machines. In CI its absence is a failure.
if not find_spec("tensorflow") and not os.getenv("CI"):
    collect_ignore = ["training"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Most slow tests start a browser, a server, a training, or one new Python after another.
SLOW_PLACES = {
    *("browser", "server", "site", "training"),
    *("test_cli.py", "test_hooks_and_action.py", "test_privacy.py", "test_train_tab.py"),
    "test_a_used_spacer_can_be_pickled_and_forked",
    "test_memory_for_a_long_line_grows_only_with_its_result",
    "test_numpy_equals_keras",
}
SLOW_FIXTURES = {"hub", "server"}
# These start first, so that both workers end together. A folder's files stay in a row, because its
# browser, server and built site last only while a worker is in it.
LONGEST_FIRST = ["tests/web/browser/test_site", "tests/web/browser/", "tests/training/"]
LONGEST_FIRST += ["tests/store/", "tests/web/", "tests/models/", "tests/test_", ""]


@pytest.fixture(scope="session")
def adder():
    from seqdemo import Adder

    return Adder.load()


@pytest.fixture(scope="session")
def char_writer():
    from seqdemo import Writer

    return Writer.load()


@pytest.fixture(scope="session")
def word_writer():
    from seqdemo import Writer

    return Writer.load("shakespeare-word")


@pytest.fixture(scope="session")
def transformer_writer():
    from seqdemo import Writer

    return Writer.load("shakespeare-transformer")


@pytest.fixture(scope="session")
def spacer():
    from seqdemo import Spacer

    return Spacer.load()


@pytest.fixture
def model_copy(tmp_path):
    """A small model that a test may damage."""
    return shutil.copytree(PRETRAINED / "addition-long", tmp_path / "copy")


@pytest.fixture
def hub(tmp_path):
    with HubStandIn(tmp_path / "hf-home") as server:
        yield server


def pytest_collection_modifyitems(items):
    """`make quick` leaves out the tests that are marked slow, here or in their own files."""
    for item in items:
        place = {item.path.parent.name, item.path.name, item.name}
        if SLOW_PLACES & place or SLOW_FIXTURES & set(item.fixturenames):
            item.add_marker("slow")
    items.sort(key=lambda item: [*map(item.nodeid.startswith, LONGEST_FIRST)].index(True))
