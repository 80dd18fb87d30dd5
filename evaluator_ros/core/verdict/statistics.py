"""Figures as pure functions. Whatever cannot be measured is NaN, never 0."""

import math

SIGNIFICANT = 0.05
SMALLEST_P = 1e-6


def p_value(log_odds: float) -> float:
    """From the logarithm of an e-value."""
    return max(math.exp(-max(log_odds, 0)), SMALLEST_P)


def ratio(total: float, count: float) -> float:
    return float(total / count) if count else math.nan
