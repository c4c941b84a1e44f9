"""Answers from a map's rules: one question, the cheapest route, and what a unit can reach."""
