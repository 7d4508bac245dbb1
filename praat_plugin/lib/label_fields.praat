    comment A folder of results that you corrected, or of recordings that you labelled:
    folder Folder (click Browse)
    comment For labels on a tier of your own:
    sentence Manual_tier
    optionmenu Measure: 1
        option pre-aspiration
        option VOT
        option both
    sentence Preaspiration_label
    sentence VOT_label
    sentence Phone_tier
    sentence Window_tier
