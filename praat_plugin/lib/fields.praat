    comment You can leave these as they are.
    sentence Phone_tier
    sentence Window_tier
    sentence Consonants
    sentence Label_set
    sentence Model default
