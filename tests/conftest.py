import os
from pathlib import Path

import pytest
from hypothesis import settings
from support import need, praat_folder, save

from autopreasp.setup.plugin import install

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpora():
    """The folder of labelled corpora, which is not part of the project."""
    folder = os.environ.get("AUTOPREASP_CORPORA")
    if not folder:
        pytest.skip("set AUTOPREASP_CORPORA to the folder of labelled corpora")
    return Path(folder)


def pytest_addoption(parser):
    parser.addoption("--screenshots", type=Path, help="save the pictures of Praat and the report in this folder")


@pytest.fixture
def study(tmp_path):
    """A folder with one speaker's recording of three words: two pre-aspirated, and one not."""
    save(tmp_path / "study" / "anna" / "list1.wav")
    return tmp_path / "study"


@pytest.fixture
def praat_home(tmp_path):
    """A home folder whose Praat has the plugin."""
    need("praat")
    install([praat_folder(tmp_path / "home é")])
    return tmp_path / "home é"
