"""Speaks to the app as the page's script does."""

from itertools import count

from benchmarks.harness import callback_body

_orders = count(1)


def post(client, body):
    return client.post("/_dash-update-component", json=callback_body(body))


def ask(client, query, **more):
    body = {"query": query, "tab": "t", "order": next(_orders)} | more
    return post(client, body).json["response"]["reply"]["data"]


def finished(client, query, **more):
    while (reply := ask(client, query, **more))["status"] == "running":
        pass
    return reply
