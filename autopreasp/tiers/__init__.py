"""Landmarks as intervals on tiers, and what a person did to them."""
