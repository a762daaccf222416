"""The ending of an output file names its format."""

from collections.abc import Collection

from sparsedash.params import quote


def checked_suffix(suffix: str, allowed: Collection[str]) -> str:
    """The suffix in lower case and without the dot, if it is one of those allowed."""
    if (kind := suffix.lower().removeprefix(".")) not in allowed:
        raise ValueError(f"the output file must end in one of .{', .'.join(allowed)}, not {quote('.' + kind)}")
    return kind
