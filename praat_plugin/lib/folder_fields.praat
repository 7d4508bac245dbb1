    folder Recordings (click Browse)
    comment The results go into a new folder beside it, unless you name one:
    sentence Results
    optionmenu Without_TextGrids 1
        option list them as failed
        option find the stops in the sound
        option recognise English
