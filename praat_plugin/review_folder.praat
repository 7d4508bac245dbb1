form Review doubtful tokens in a folder
    comment The folder of results, which holds measurements.csv:
    folder Results (click Browse)
endform

@newJob: "doubtful"
@setting: "results", results$
@runJob
files = newTable
passedOver$ = message$
stopped = 0
file = 0
while file < object [files].nrow and not stopped
    file += 1
    textGrid = Read from file: object$ [files, file, "textgrid"]
    if object$ [files, file, "decode"] = "True"
        @newJob: "decode"
        @setting: "audio", object$ [files, file, "audio"]
        @runJob
        sound = newSound
        Shift times to: "start time", object [files, file, "start"]
    elsif object$ [files, file, "long"] = "True"
        sound = Open long sound file: object$ [files, file, "audio"]
    else
        sound = Read from file: object$ [files, file, "audio"]
        Shift times to: "start time", object [files, file, "start"]
    endif
    @reviewTokens: sound, textGrid, "file " + string$ (file) + " of " + string$ (object [files].nrow)
    # Praat cannot replace a file in one step, so the backend does the saving.
    @newJob: "store"
    @sendTextGrid: textGrid
    @setting: "path", object$ [files, file, "textgrid"]
    @runJob
    removeObject: sound, textGrid
endwhile
removeObject: files

@newJob: "export"
@setting: "results", results$
@sendTable: "measurements"
@runJob
@removeStaleTable
@showResults: "measurements"
if passedOver$ <> ""
    appendInfoLine: "Not reviewed: ", passedOver$
endif

include lib/review.praat
