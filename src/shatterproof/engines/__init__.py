"""The searches. Each takes a clause and a budget, and returns evidence. None knows any theorem."""

from shatterproof.engines.budget import Budget
from shatterproof.engines.evidence import Case, Contradiction, Evidence, Side, Witness, combine
from shatterproof.engines.searching import search

__all__ = ["Budget", "Case", "Contradiction", "Evidence", "Side", "Witness", "combine", "search"]
