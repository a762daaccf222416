import pytest

from sparsedash.web.router import open_page
from tests.built_in import LIBRARY


@pytest.mark.parametrize("path", ["", "figures/thesis-3.2", "lessons", "data", "data/mri", "data/radar", "data/upload"])
def test_share_offers_a_frame_only_where_the_server_allows_one(client, path):
    policy = client.get(f"/{path}?embed=yes").headers["Content-Security-Policy"]
    with client.application.test_request_context():
        _, opened = open_page(LIBRARY, {"path": path, "query": ""})
    assert opened["embeddable"] == ("frame-ancestors" not in policy)


def test_the_preview_of_a_link_describes_its_settings(client):
    page = client.get("/figures/thesis-4.7?N=100").text
    assert 'og:title" content="Figure 4.7: MSE and bounds at N = 100 (modified)' in page
    assert 'og:description" content="Written for N = 10,' in page
