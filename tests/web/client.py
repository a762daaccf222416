"""Speaks to the app as the page's script does."""

from itertools import count

_orders = count(1)


def post(client, body):
    return client.post("/live", json=body)


def ask(client, query, **more):
    body = {"query": query, "tab": "t", "order": next(_orders)} | more
    return post(client, body).json


def finished(client, query, **more):
    while (reply := ask(client, query, **more))["status"] == "running":
        pass
    return reply
