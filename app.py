"""`python app.py` serves the dashboard, and `gunicorn app:server` finds it here."""

import os
import sys

if __name__ == "__main__":
    from sparsedash.cli import main

    raise SystemExit(main(["serve", *sys.argv[1:]]))

from sparsedash.compute.loading import loading_for_good
from sparsedash.dashboard import build_app
from sparsedash.web.capacity import IN_WORKER

with loading_for_good():
    app = build_app(start_pool=IN_WORKER in os.environ)
server = app.server
