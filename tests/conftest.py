import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpora():
    """The folder of labelled corpora, which is not part of the project."""
    folder = os.environ.get("AUTOPREASP_CORPORA")
    if not folder:
        pytest.skip("set AUTOPREASP_CORPORA to the folder of labelled corpora")
    return Path(folder)
