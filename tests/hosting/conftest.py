import http.client
import json
import time

import pytest


class Poller:
    """The page's side of the live loop, against a real server. Like the page, it asks again when a request fails."""

    def __init__(self):
        self.order = 0

    def ask(self, server, query, **more):
        connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=20)
        body = json.dumps({"query": query, "tab": "t", "order": self.order} | more)
        try:
            connection.request("POST", "/live", body, {"Content-Type": "application/json"})
            return json.load(connection.getresponse())
        except OSError, http.client.HTTPException:
            time.sleep(0.1)
            return {"status": "running", "progress": 0}
        finally:
            connection.close()

    def begin(self, server, query):
        """Returns in mid-sweep."""
        self.order += 1
        while (reply := self.ask(server, query))["progress"] < 0.05:
            pass
        assert reply["status"] == "running"

    def curves(self, server, query):
        while (reply := self.ask(server, query))["status"] == "running":
            pass
        assert reply["status"] == "done", reply["message"]
        return {trace["meta"]: trace["y"] for trace in reply["charts"]["mse-chart"]["data"] if "meta" in trace}


@pytest.fixture
def page():
    return Poller()
