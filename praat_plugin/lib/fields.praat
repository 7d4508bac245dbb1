    comment You can leave everything as it is.
    sentence Phone_tier
    sentence Window_tier
    sentence Consonants
    sentence Label_set
    sentence Model default
