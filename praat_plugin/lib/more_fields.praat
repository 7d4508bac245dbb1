    sentence Word_tier
    sentence Channel
    boolean Acoustic_measures 0
