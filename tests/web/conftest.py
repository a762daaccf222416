import pytest

from sparsedash.web.app import create_app


@pytest.fixture
def client(scheduler):
    server = create_app(scheduler).server
    server.extensions["sparsedash"].started = True
    return server.test_client()
