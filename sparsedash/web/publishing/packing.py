"""JSON made small: a part that occurs twice is stored once. `assets/reader/published-source.js` unpacks it."""

import base64
import gzip
import json
from collections import Counter
from typing import Any

_REFERENCE = "$"
_SHORTEST_SHARED = 48
"""In characters. For anything shorter, gzip does better than a reference."""


def _text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)


def shared(document: Any) -> list[Any]:
    """Parts, of which the last is the document. `{"$": n}` stands for the nth, which always comes earlier."""
    texts: dict[int, str] = {}
    uses: Counter[str] = Counter()
    places: dict[str, int] = {}
    parts: list[Any] = []

    def count(value: Any) -> None:
        if isinstance(value, dict | list | str) and len(text := _text(value)) >= _SHORTEST_SHARED:
            texts[id(value)] = text
            uses[text] += 1
            if uses[text] == 1 and not isinstance(value, str):
                for child in value.values() if isinstance(value, dict) else value:
                    count(child)

    def rewrite(value: Any) -> Any:
        if (text := texts.get(id(value))) is None:
            return value
        if text not in places:
            if isinstance(value, dict):
                value = {name: rewrite(child) for name, child in value.items()}
            elif isinstance(value, list):
                value = [rewrite(child) for child in value]
            if uses[text] == 1:
                return value
            places[text] = len(parts)
            parts.append(value)
        return {_REFERENCE: places[text]}

    count(document)
    whole = rewrite(document)
    return [*parts, whole]


def pack(document: Any) -> bytes:
    return gzip.compress(_text(shared(document)).encode(), mtime=0)


def as_script(path: str, packed: bytes) -> bytes:
    """A page on disk may not fetch a file, but it may run one."""
    return f'sparsedash.source.receive("{path}","{base64.b64encode(packed).decode()}")\n'.encode()
