    sentence Word_tier
    sentence Channel
