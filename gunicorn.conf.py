"""Gives `gunicorn app:server` the settings of `sparsedash serve`."""

import os

from sparsedash.web.under_gunicorn import settings

globals().update(settings())
# Left to itself, gunicorn listens on every interface as soon as PORT is set.
bind = f"127.0.0.1:{os.environ.get('PORT') or 8050}"
