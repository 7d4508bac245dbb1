    folder Recordings
    comment The results go into a new folder beside it, unless you name one:
    sentence Results
    optionmenu Without_TextGrids 1
        option stop with a message
        option find the stops in the sound
        option recognise English
