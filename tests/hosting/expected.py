from functools import cache
from urllib.parse import parse_qsl

import sparsedash

LONG, SHORT = "methods=gamp,genie&trials=1500", "methods=gamp,genie&trials=10"


@cache
def expected(query):
    """The curves of an undisturbed run in this process."""
    rows = sparsedash.sweep(**dict(parse_qsl(query)), sweep="snr", workers=1, cache=False).rows
    return {key: [round(row["mse_db"], 3) for row in rows if row["method"] == key] for key in ("gamp", "genie")}


def untimed(rows):
    return [{name: value for name, value in row.items() if not name.startswith("seconds")} for row in rows]
