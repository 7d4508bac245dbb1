# Running one job in Python. The job travels as a Table, so that the user's text is never part of a command.

procedure newJob: .task$
    if praatVersion >= 7000
        askForTrust ()
    endif
    scratch$ = temporaryDirectory$ + "/.autopreasp-" + fixed$ (randomInteger (1, 1e12), 0)
    job = Create Table with column names: "job", 0, "name value"
    @setting: "task", .task$
endproc

procedure setting: .name$, .value$
    selectObject: job
    Append row
    .row = Get number of rows
    Set string value: .row, "name", .name$
    Set string value: .row, "value", .value$
endproc

# Sets newTextGrid and newTable (0 where the job gave none) and message$, or stops with the backend's message.
procedure runJob
    selectObject: job
    Save as short text file: scratch$ + ".job"
    Remove
    .python$ = "(not recorded)"
    if fileReadable ("python.txt")
        .python$ = readFile$ ("python.txt")
    endif
    deleteFile: scratch$ + ".status"
    nocheck runSubprocess: .python$, "-P", "-m", "autopreasp", "praat-job", scratch$ + ".job"

    # Some versions of Praat carry on after a program fails, so only the status file, written last, counts.
    .status$ = "error" + newline$ + "autopreasp could not be started with the Python at " + .python$ +
    ... ". If it was moved or removed, install autopreasp again and run: autopreasp install-plugin"
    if fileReadable (scratch$ + ".status")
        .status$ = readFile$ (scratch$ + ".status")
    endif
    message$ = mid$ (.status$, index (.status$, newline$) + 1, length (.status$))
    tableIsReplaced = startsWith (.status$, "ok, replaces")
    newTextGrid = 0
    newTable = 0
    if fileReadable (scratch$ + ".new.TextGrid")
        newTextGrid = Read from file: scratch$ + ".new.TextGrid"
    endif
    if fileReadable (scratch$ + ".new.wav")
        newSound = Read from file: scratch$ + ".new.wav"
    endif
    if fileReadable (scratch$ + ".Table")
        newTable = Read from file: scratch$ + ".Table"
    endif
    deleteFile: scratch$ + ".job"
    deleteFile: scratch$ + ".status"
    deleteFile: scratch$ + ".Sound"
    deleteFile: scratch$ + ".wav"
    deleteFile: scratch$ + ".new.wav"
    deleteFile: scratch$ + ".TextGrid"
    deleteFile: scratch$ + ".new.TextGrid"
    deleteFile: scratch$ + ".Table"
    deleteFile: scratch$ + ".old.Table"
    if not startsWith (.status$, "ok")
        exitScript: message$, newline$
    endif
endproc

procedure sendTextGrid: .textGrid
    selectObject: .textGrid
    .name$ = selected$ ("TextGrid")
    Save as binary file: scratch$ + ".TextGrid"
    @setting: "textgrid", scratch$ + ".TextGrid"
    @setting: "name", .name$
    @sendTable: .name$
endproc

procedure sendSound: .sound
    selectObject: .sound
    if numberOfSelected ("LongSound")
        .name$ = selected$ ("LongSound")
        .info$ = Info
        .path$ = extractLine$ (.info$, "File name: ")
    else
        # A Sound may have been edited, so it goes as it is in memory. Praat's own format keeps its times and
        # amplitudes; a long one goes as WAV where that loses nothing, since WAV can be read a slice at a time.
        .name$ = selected$ ("Sound")
        .peak = 1
        if object [.sound].xmax > 60 and object [.sound].xmin = 0
            .peak = Get absolute extremum: 0, 0, "none"
        endif
        .rate = Get sampling frequency
        if .peak < 1 and abs (.rate - round (.rate)) < 1e-6 and object [.sound].nx * object [.sound].ny < 5e8
            .path$ = scratch$ + ".wav"
            Save as 32-bit WAV file: .path$
        else
            .path$ = scratch$ + ".Sound"
            Save as binary file: .path$
        endif
    endif
    @setting: "audio", .path$
endproc

# The newest Table of this name, if there is one, holds the model's figures, which the tiers do not.
procedure sendTable: .name$
    selectObject: job
    nocheck selectObject: "Table " + .name$
    oldTable = if numberOfSelected ("Table") = 1 then selected ("Table") else job fi
    if oldTable <> job
        Save as short text file: scratch$ + ".old.Table"
    endif
endproc

procedure removeStaleTable
    if tableIsReplaced
        removeObject: oldTable
    endif
endproc

# Names and selects what a job made.
procedure showResults: .name$
    if newTextGrid
        selectObject: newTextGrid
        Rename: .name$
    endif
    selectObject: newTable
    Rename: .name$
    if newTextGrid
        plusObject: newTextGrid
    endif
    writeInfoLine: message$
endproc
