from queue import SimpleQueue
from types import SimpleNamespace

from sparsedash.web import service
from sparsedash.web.own.uploads import Uploads


def test_a_server_starts_on_the_first_curve_and_loads_kernels_only_later(monkeypatch):
    asked = SimpleQueue()
    monkeypatch.setattr(service, "_STARTING_SECONDS", 0)
    scheduler = SimpleNamespace(request=lambda _, demand, seconds: asked.put(demand), close=lambda: None)
    (started := service.Service(scheduler, Uploads())).start()
    first, later = asked.get(timeout=20), asked.get(timeout=20)
    started.stop()
    assert {"gamp", "genie"} <= {task.kind for task in first} and not any(task.kernels for task in first)
    assert {"sbl", "bayes-limit"} <= {task.kind for task in later}
