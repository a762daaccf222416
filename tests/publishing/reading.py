"""Reads a published site as its page does."""

import base64
import csv
import gzip
import io
import json
import re


def listing(root):
    return {path.relative_to(root).as_posix(): path.is_file() and path.read_bytes() for path in root.rglob("*")}


def restored(parts):
    def whole(value):
        if isinstance(value, dict):
            return whole(parts[value["$"]]) if "$" in value else {name: whole(child) for name, child in value.items()}
        return [whole(child) for child in value] if isinstance(value, list) else value

    return whole(parts[-1])


def states_of(site, figure):
    (index,) = re.findall(rb"source.index = (.*);\n", b"".join(path.read_bytes() for path in site.glob("*/*.js")))
    folder = site / json.loads(index)["figures"][figure]["folder"]
    texts = (path.read_text().split('"')[3] for path in sorted(folder.iterdir(), key=lambda path: int(path.stem)))
    return [state for text in texts for state in restored(json.loads(gzip.decompress(base64.b64decode(text))))]


def csv_rows(state, panel):
    parts = state["exports"][panel]["csv"]
    return list(csv.DictReader(io.StringIO(parts["between"].join(parts["pieces"]))))
