"""`python app.py` serves the dashboard, and `gunicorn app:server` finds it here."""

import sys

if __name__ == "__main__":
    from sparsedash.cli import main

    raise SystemExit(main(["serve", *sys.argv[1:]]))

from sparsedash.study.built_in import built_in
from sparsedash.web.app import create_app

app = create_app(library=built_in())
server = app.server
