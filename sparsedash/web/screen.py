"""What the live loop needs to know of a page."""

from dataclasses import dataclass, field
from typing import Any, Protocol

from sparsedash.compute.ledger import Snapshot
from sparsedash.experiments.cell import Demand
from sparsedash.figures.theme import Chart, Look
from sparsedash.params import Values


@dataclass
class Drawing:
    """By element id. What is left out stays on screen, dimmed, until the work is done."""

    charts: dict[str, Chart] = field(default_factory=dict)
    content: dict[str, Any] = field(default_factory=dict)
    pending: list[str] = field(default_factory=list)
    """Methods whose old curves stay, dimmed, in a chart that is otherwise new."""


class Screen(Protocol):
    @property
    def settings(self) -> Values: ...

    @property
    def link(self) -> str: ...

    @property
    def notes(self) -> list[str]:
        """What was corrected in the link."""

    @property
    def demand(self) -> Demand: ...

    def draw(self, snapshot: Snapshot, look: Look, running: bool) -> Drawing: ...
