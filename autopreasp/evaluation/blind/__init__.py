"""Blind validation: people label a random sample of a study without seeing the automatic boundaries."""
