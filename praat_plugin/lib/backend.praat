# Running one job in Python. The job travels as a Table, so that the user's text is never part of a command.

procedure prepare
    if windows and praatVersion < 6317
        exitScript: "This Praat is too old to start other programs on Windows. Get the newest from praat.org.", newline$
    endif
    # Praat 7 remembers the answer until it quits. With no windows the question would crash it.
    if praatVersion >= 7000 and not variableExists ("onScreen")
        @findScreen
        if onScreen
            askForTrust ()
        endif
    endif
    scratch$ = temporaryDirectory$ + "/.autopreasp-" + fixed$ (randomInteger (1, 1e12), 0)
    python$ = "(not recorded)"
    if fileReadable ("python.txt")
        python$ = readFile$ ("python.txt")
    endif
    notStarted$ = "autopreasp could not be started with the Python at " + python$ +
    ... ". If it was moved or removed, run the installer again, or run: autopreasp install-plugin"
endproc

# Under --run, no editor can be opened. Praat has no other way to tell.
procedure findScreen
    .selection# = selected# ()
    .probe = Create Table with column names: "probe", 1, "probe"
    nocheck View & Edit
    nocheck editor: .probe
    .info$ = nocheck Editor info
    endeditor
    onScreen = index (.info$, "Editor") > 0
    removeObject: .probe
    selectObject: .selection#
endproc

procedure newJob: .task$
    @prepare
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

procedure runJob
    @finishJob: "quietly"
endproc

# With a window that shows its progress and can stop it.
procedure runLongJob
    @finishJob: "watched"
endproc

# Sets status$ and message$. Some versions of Praat carry on after a program fails, so only the status file counts.
procedure callPython: .how$
    deleteFile: scratch$ + ".status"
    deleteFile: scratch$ + ".progress"
    nocheck runSubprocess: python$, "-P", "-m", "autopreasp", "praat-job", scratch$ + ".job", .how$
    status$ = "error" + newline$ + notStarted$
    if fileReadable (scratch$ + ".status")
        status$ = readFile$ (scratch$ + ".status")
    endif
    message$ = mid$ (status$, index (status$, newline$) + 1, length (status$))
endproc

# The job runs again, after the extra that it lacked has been added.
procedure offerExtra
    .extra$ = extractWord$ (status$, "needs ")
    beginPause: "Add an extra"
        comment: extractLine$ (status$, .extra$ + " ")
    .button = endPause: "Not now", "Add it", 2, 1
    if .button = 2
        job = Read from file: scratch$ + ".job"
        @setting: "extra", .extra$
        Save as short text file: scratch$ + ".job"
        Remove
        @callPython: "watched"
    endif
endproc

# Sets newTextGrid and newTable (0 where the job gave none) and message$, or stops with the backend's message.
procedure finishJob: .how$
    selectObject: job
    Save as short text file: scratch$ + ".job"
    Remove
    @callPython: .how$
    if startsWith (status$, "needs")
        @findScreen
        if onScreen
            @offerExtra
        endif
    endif
    tableIsReplaced = startsWith (status$, "ok, replaces")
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
    .suffixes$# = splitByWhitespace$# ("job status progress Sound wav new.wav TextGrid new.TextGrid Table old.Table")
    for .suffix to size (.suffixes$#)
        deleteFile: scratch$ + "." + .suffixes$# [.suffix]
    endfor
    if not startsWith (status$, "ok")
        exitScript: message$, newline$
    endif
endproc

procedure soundAndTextGrid
    if numberOfSelected ("Sound") + numberOfSelected ("LongSound") <> 1 or numberOfSelected ("TextGrid") <> 1
        exitScript: "Select one Sound or LongSound, and the TextGrid that autopreasp made for it.", newline$
    endif
    textGrid = selected ("TextGrid")
    sound = if numberOfSelected ("Sound") then selected ("Sound") else selected ("LongSound") fi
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
