"""Learned patterns: the rules that a team has taught its agents."""
