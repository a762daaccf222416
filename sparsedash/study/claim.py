"""A question that a committee will ask, and a place where a study departs from its source."""

from dataclasses import dataclass

from sparsedash.params import Values
from sparsedash.study.views.pinned import Answer


@dataclass(frozen=True, eq=False)
class Claim:
    """It sets Explore's charts, and is answered from what they then show."""

    key: str
    question: str
    settings: Values
    answer: Answer
    listed: bool = True
    """Whether Explore has a button for it. The rest are reached through links."""


@dataclass(frozen=True)
class Departure:
    where: str
    printed: str
    used: str
    why: str
    evidence: str
    """An address within the site."""
