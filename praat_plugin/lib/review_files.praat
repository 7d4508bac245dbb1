@newJob: "folder queue"
@setting: "results", results$
@sendChoice
@runJob
queue = newTable
passedOver$ = message$
openPath$ = ""
@reviewQueue
@closeFile
removeObject: queue

@newJob: "export"
@setting: "results", results$
@sendTable: "measurements"
@runJob
@removeStaleTable
@showResults: "measurements"
if not reviewed
    appendInfoLine: "No token is waiting for review."
endif
if passedOver$ <> ""
    appendInfoLine: "Not reviewed: ", passedOver$
endif

procedure openFile: .row
    if openPath$ <> object$ [queue, .row, "textgrid"]
        @closeFile
        openPath$ = object$ [queue, .row, "textgrid"]
        textGrid = Read from file: openPath$
        if object$ [queue, .row, "decode"] = "True"
            @newJob: "decode"
            @setting: "audio", object$ [queue, .row, "audio"]
            @runJob
            sound = newSound
            Shift times to: "start time", object [queue, .row, "start"]
        elsif object$ [queue, .row, "long"] = "True"
            sound = Open long sound file: object$ [queue, .row, "audio"]
        else
            sound = Read from file: object$ [queue, .row, "audio"]
            Shift times to: "start time", object [queue, .row, "start"]
        endif
        selectObject: sound, textGrid
        View & Edit
    endif
endproc

# Praat cannot replace a file in one step, so the backend does the saving.
procedure closeFile
    if openPath$ <> ""
        @newJob: "store"
        @sendTextGrid: textGrid
        @setting: "path", openPath$
        @runJob
        removeObject: sound, textGrid
    endif
endproc

include lib/review.praat
