"""A `figure` block."""

from collections.abc import Iterator
from contextlib import contextmanager

from sparsedash.params import Values, quote, spell
from sparsedash.study.exhibit import Exhibit
from sparsedash.study.files.block import Block
from sparsedash.study.files.fences import Fence
from sparsedash.study.files.keys import id_of
from sparsedash.study.files.mistakes import first_named, unknown
from sparsedash.study.files.own import FILE_KEYS, matrix_of, with_functions
from sparsedash.study.files.sliders import sliders_of, stops_of
from sparsedash.study.files.subjects import Borrowed, Planned, Subject
from sparsedash.study.files.viewed import viewed_figure
from sparsedash.study.views.base import View

_KEYS = ("title", "caption", "id", "label", "sliders", "show", "figure")
"""Those of the block itself. Every other is a setting."""


def _original(fence: Fence) -> Exhibit | None:
    """The figure that the block borrows, if any."""
    if "figure" not in fence.values and fence.text("view", "curves") == "curves":
        return None
    # The built-in studies are themselves read from study files.
    from sparsedash.study.built_in import built_in

    name = fence.text("figure", "explore")
    try:
        return built_in().find(name)
    except ValueError:
        raise fence.error(unknown("figure", name, built_in().exhibits), "figure") from None


def _subject(fence: Fence, original: Exhibit | None, written: Values) -> Subject:
    if original:
        for key, value in written.items():
            if key == "A" or ".py:" in str(value):
                raise fence.error("only the curves of a sweep take files of your own, and not this figure", key)
        return Borrowed(original, written)
    written = {key: value for key, value in written.items() if key != "view"}
    settings = {key: with_functions(fence, key, value) for key, value in written.items() if key != "A"}
    return Planned(settings, matrix_of(fence), written)


@contextmanager
def _blamed(fence: Fence, block: Block, state: Values) -> Iterator[None]:
    """Puts a refusal of the settings at the line of the key that it speaks of."""
    try:
        yield
    except ValueError as error:
        known = [*_KEYS, "view", *FILE_KEYS, *block.subject.parameters()]
        if name := next((name for name in fence.values if name not in known and quote(name) in str(error)), None):
            raise fence.error(unknown("key", name, known), name) from None
        keys = [*(key for key in fence.values if key not in _KEYS or key == "show"), *state]
        key = first_named(error, keys)
        if state == block.complete({}) and not first_named(error, state.keys() - fence.values.keys()):
            raise fence.error(error, key) from None
        stops = ", ".join(f"{name} = {spell(value)}" for name, value in state.items())
        raise fence.error(f"with the sliders at {stops}: {error}", "sliders", key if key in state else None) from None


def _show(fence: Fence) -> tuple[str, ...]:
    show = fence.values.get("show", [])
    names = show if isinstance(show, list) else [show]
    if "show" in fence.values and not (names and all(isinstance(name, str) for name in names)):
        raise fence.error('show must list panels, such as ["mse", "penalty"]', "show")
    return tuple(dict.fromkeys(names))


def figure_of(fence: Fence) -> Exhibit:
    if "kind" in fence.values:
        return viewed_figure(fence)
    original = _original(fence)
    written = {key: value for key, value in fence.values.items() if key not in _KEYS}
    subject = _subject(fence, original, written)
    try:
        known = subject.parameters()
    except ValueError as error:
        raise fence.error(error, "problem") from None
    sliders = sliders_of(fence, written, known)
    title, caption = (original.title, original.caption) if original and "figure" in fence.values else ("", "")
    block = Block(
        id_of(fence),
        fence.text("label", f"Figure {fence.number}"),
        fence.text("title", title),
        View,
        fence.text("caption", caption),
        controls=tuple(sliders),
        sliders={name: stops_of(slider) for name, slider in sliders.items()},
        subject=subject,
        movable=sliders,
        show=_show(fence),
    )
    with _blamed(fence, block, start := block.complete({})):
        block.open(start)
    for state in block.states():
        with _blamed(fence, block, state):
            subject.check(state)
    return block
