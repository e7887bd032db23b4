"""How well automatic marks agree with manual ones: the statistics, their intervals, and a verdict."""

from scoring.agreement.estimates import Agreement, Estimate, measure, standardised_differences
from scoring.agreement.verdict import Check, Outcome, Verdict, judge

__all__ = ["Agreement", "Check", "Estimate", "Outcome", "Verdict", "judge", "measure", "standardised_differences"]
