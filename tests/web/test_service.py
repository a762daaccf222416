from types import SimpleNamespace

from sparsedash.web.own.uploads import Uploads
from sparsedash.web.service import Service


def test_the_server_starts_on_the_first_curve_and_loads_no_kernel_for_it():
    asked = []
    scheduler = SimpleNamespace(request=lambda _, demand, seconds: asked.extend(demand), close=lambda: None)
    (service := Service(scheduler, Uploads())).start()
    service.stop()
    assert {"gamp", "genie"} <= {task.kind for task in asked} and not any(task.kernels for task in asked)
