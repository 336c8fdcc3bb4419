"""The search methods, by name."""

from typing import Any, NamedTuple

from csmtl_weka.evolution._search.base import Search
from csmtl_weka.evolution._search.genetic import GeneticSearch, RacingGeneticSearch
from csmtl_weka.evolution._search.memetic import MemeticSearch
from csmtl_weka.evolution._search.strategy import StrategySearch


class Method(NamedTuple):
    label: str
    is_multitask: bool
    """Whether the tasks share one search."""
    bound: float
    population: int
    batched_search: type[Search[Any]] | None
    """Advances several runs at once, on training rows and with no target."""
    general_search: type[Search[Any]] | None
    """Advances one run, on any objective."""


# The genetic methods start uniformly within the bound, so theirs is narrow.
METHODS = {
    "emtl": Method("EMTL", True, 10, 30, GeneticSearch, RacingGeneticSearch),
    "estl": Method("ESTL", False, 10, 30, GeneticSearch, RacingGeneticSearch),
    "memetic": Method("Memetic", True, 50, 30, MemeticSearch, None),
    "mtes": Method("MTES", True, 1000, 20, None, StrategySearch),
    "stes": Method("STES", False, 1000, 20, None, StrategySearch),
}
