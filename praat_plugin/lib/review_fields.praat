    optionmenu Tokens: 1
        option a random sample
        option all
        option flagged
    natural Sample_size 50
    comment Leave this empty for everybody:
    sentence Speaker
