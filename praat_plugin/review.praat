if numberOfSelected ("Sound") + numberOfSelected ("LongSound") <> 1 or numberOfSelected ("TextGrid") <> 1
    exitScript: "Select one Sound or LongSound, and the TextGrid that autopreasp made for it.", newline$
endif
textGrid = selected ("TextGrid")
name$ = selected$ ("TextGrid")
sound = if numberOfSelected ("Sound") then selected ("Sound") else selected ("LongSound") fi

@reviewTokens: sound, textGrid, name$

@newJob: "table"
@sendTextGrid: textGrid
@runJob
@removeStaleTable
@showResults: name$
if reviewed
    appendInfoLine: "Your decisions are in the TextGrid ", name$, ". Save it to keep them."
else
    appendInfoLine: "No token is waiting for review."
endif

include lib/review.praat
