import pytest

from sparsedash.web.app import create_app
from tests.built_in import LIBRARY


@pytest.fixture
def client(scheduler):
    server = create_app(scheduler, library=LIBRARY).server
    server.extensions["sparsedash"].started = True
    return server.test_client()
