"""The states of a figure, numbered and cut into chunks. A chunk is drawn, kept and loaded as a whole."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from sparsedash.compute.ledger import Entry
from sparsedash.experiment.task import Demand, merged
from sparsedash.params import Values, spell
from sparsedash.study.exhibit import Exhibit

MOST_STATES = 20_000
"""At 10 to 40 kB each, they come close to the gigabyte that GitHub Pages allows."""
_LONGEST_CHUNK = 16


def count_states(exhibit: Exhibit) -> int:
    return math.prod(map(len, exhibit.sliders.values()))


def check_size(exhibits: Sequence[Exhibit]) -> None:
    if (total := sum(map(count_states, exhibits))) > MOST_STATES:
        largest = max(exhibits, key=count_states)
        product = " × ".join(f"{len(stops)} of {name}" for name, stops in largest.sliders.items())
        raise ValueError(
            f"the sliders make {total:,} states, and a site holds at most {MOST_STATES:,}; "
            f"give fewer values to {largest.label} ({product})"
        )


def demand_at(exhibit: Exhibit, state: Values) -> Demand:
    """The tasks of a state. An invalid state, such as L > N, has none, and its frame says why."""
    try:
        return exhibit.open(exhibit.resolve(state)).demand
    except ValueError:
        return {}


def task_keys(exhibit: Exhibit, state: Values) -> set[str]:
    return {task.key for task in demand_at(exhibit, state)}


@dataclass(frozen=True, eq=False)
class Grid:
    exhibit: Exhibit
    key: str
    """A hash of all that its frames depend on."""

    @cached_property
    def start(self) -> dict[str, Any]:
        own = self.exhibit.complete({})
        return {name: own[name] if own.get(name) in stops else stops[0] for name, stops in self.exhibit.sliders.items()}

    @cached_property
    def cursor(self) -> str | None:
        """The slider that leaves most results as they are, if any does. Its states have much of a frame in common."""
        here = task_keys(self.exhibit, self.start)
        kept = {
            name: len(here & self.keys_beside(self.start, name))
            for name, stops in self.exhibit.sliders.items()
            if len(stops) > 1
        }
        return max((name for name in kept if kept[name] > len(here) / 2), key=kept.__getitem__, default=None)

    def keys_beside(self, state: Values, slider: str) -> set[str]:
        """The keys of the tasks at another stop of one slider."""
        stops = self.exhibit.sliders[slider]
        return task_keys(self.exhibit, {**state, slider: stops[stops.index(state[slider]) - 1]})

    @cached_property
    def order(self) -> list[str]:
        """The sliders, ordered as the digits of a state's number. The last changes fastest."""
        return sorted(self.exhibit.sliders, key=lambda name: name == self.cursor)

    @cached_property
    def chunk_length(self) -> int:
        return min(len(self.exhibit.sliders[self.cursor]), _LONGEST_CHUNK) if self.cursor else 1

    def state(self, number: int) -> dict[str, Any]:
        state = {}
        for name in reversed(self.order):
            number, place = divmod(number, len(stops := self.exhibit.sliders[name]))
            state[name] = stops[place]
        return {name: state[name] for name in self.exhibit.sliders}

    @property
    def chunks(self) -> list[Chunk]:
        return [Chunk(self, number) for number in range(math.ceil(count_states(self.exhibit) / self.chunk_length))]

    @property
    def first_chunk(self) -> Chunk:
        """The chunk with the sliders' starting state."""
        number = 0
        for name in self.order:
            number = number * len(stops := self.exhibit.sliders[name]) + stops.index(self.start[name])
        return Chunk(self, number // self.chunk_length)

    @property
    def folder(self) -> str:
        """The frames' folder in the site. It is named by content, so a browser never mixes frames of two builds."""
        return f"frames/{self.key}"


class Chunk(NamedTuple):
    grid: Grid
    number: int

    @property
    def states(self) -> list[dict[str, Any]]:
        length = self.grid.chunk_length
        numbers = range(count_states(self.grid.exhibit))[self.number * length :][:length]
        return [self.grid.state(number) for number in numbers]

    @property
    def path(self) -> str:
        return f"{self.grid.folder}/{self.number}.js"

    def demand(self) -> Demand:
        return merged(*(demand_at(self.grid.exhibit, state) for state in self.states))

    def failure(self, entry: Entry) -> RuntimeError:
        """Names the first state that needs the task which failed."""
        exhibit = self.grid.exhibit
        state = next((each for each in self.states if entry.task.key in task_keys(exhibit, each)), self.states[0])
        where = ", ".join(f"{name} = {spell(value)}" for name, value in state.items())
        return RuntimeError(f"{exhibit.label}{f' at {where}' if where else ''}: {' '.join(str(entry.error).split())}")
