"""Measurements as intervals on tiers, and back."""
