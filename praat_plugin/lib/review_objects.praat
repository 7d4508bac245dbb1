@soundAndTextGrid
name$ = selected$ ("TextGrid")

@newJob: "queue"
@sendChoice
@sendTextGrid: textGrid
@runJob
queue = newTable
isOpen = 0
@reviewQueue
removeObject: queue

@newJob: "table"
@sendTextGrid: textGrid
selectObject: oldTable
hasAcoustics = Get column index: "f0_hz"
if hasAcoustics
    @sendSound: sound
endif
@runJob
@removeStaleTable
@showResults: name$
if reviewed
    appendInfoLine: "Your decisions are in the TextGrid ", name$, ". Save it to keep them."
else
    appendInfoLine: "No token is waiting for review."
endif

procedure openFile: .row
    if not isOpen
        selectObject: sound, textGrid
        View & Edit
        isOpen = 1
    endif
endproc

include lib/review.praat
