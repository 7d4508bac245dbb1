"""From a text to word and phone tiers."""
