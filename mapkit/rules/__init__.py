"""Answering questions from a map's rules."""
