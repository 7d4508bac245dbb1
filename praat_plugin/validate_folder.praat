form Label a blind sample
    comment The folder of results, which holds measurements.csv:
    folder Results (click Browse)
    sentence Your_name
    comment The first person to label decides the size:
    natural Sample_size 50
endform

@newJob: "sample"
@setting: "results", results$
@setting: "labeller", your_name$
@setting: "size", string$ (sample_size)
@runJob
soundPath$ = object$ [newTable, 1, "audio"]
path$ = object$ [newTable, 1, "textgrid"]
removeObject: newTable
sound = Read from file: soundPath$
textGrid = Read from file: path$
count = Get number of intervals: 1
token = 0
repeat
    token += 1
    @look: token
until token = count or not look.labels
plusObject: sound
View & Edit

while token <= count
    @look: token
    editor: textGrid
        info$ = Editor info
        if extractNumber (info$, "Selected tier:") = 1
            Select next tier
        endif
        Move cursor to: look.middle
        Zoom: look.middle - 0.3, look.middle + 0.3
    endeditor
    isVot = startsWith (look.name$, "VOT")
    beginPause: "Label: " + string$ (token) + " of " + string$ (count)
        comment: look.name$
        comment: "The consonant is near the middle. On the tier manual,"
        comment: "mark an interval, and label it " + if isVot then "VOT or prevoicing." else "pre." fi
    button = endPause: "Finish", "Back", "Exclude", if isVot then "No burst" else "Absent" fi, "Next", 5, 1
    if button = 3 or button = 4
        @setStatus: if button = 3 or isVot then "exclude" else "absent" fi
    endif
    @newJob: "store"
    @sendTextGrid: textGrid
    @setting: "path", path$
    @runJob
    token = if button = 1 then count + 1 else if button = 2 then max (token - 1, 1) else token + 1 fi fi
endwhile
removeObject: sound, textGrid

@newJob: "score"
@setting: "results", results$
@runJob
writeInfoLine: message$

procedure look: .token
    selectObject: textGrid
    .name$ = Get label of interval: 1, .token
    .start = Get start time of interval: 1, .token
    .end = Get end time of interval: 1, .token
    .middle = (.start + .end) / 2
    .first = Get high interval at time: 2, .start
    .last = Get low interval at time: 2, .end
    .labels = 0
    for .interval from .first to .last
        .label$ = Get label of interval: 2, .interval
        .labels += .label$ <> ""
    endfor
endproc

procedure setStatus: .status$
    @look: token
    for .interval from look.first to look.last
        Set interval text: 2, .interval, if .interval = look.first then .status$ else "" fi
    endfor
endproc

include lib/backend.praat
