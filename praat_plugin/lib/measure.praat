# Handing a sound, its TextGrid and the form's fields to the backend.

procedure measureObjects: .measure$
    if numberOfSelected ("Sound") + numberOfSelected ("LongSound") <> 1 or numberOfSelected ("TextGrid") > 1
        exitScript: "Select one Sound or LongSound, and its TextGrid if it has one.", newline$
    endif
    .textGrid = if numberOfSelected ("TextGrid") then selected ("TextGrid") else 0 fi
    .sound = if numberOfSelected ("Sound") then selected ("Sound") else selected ("LongSound") fi
    @newJob: "measure"
    @sendFields: .measure$
    if .textGrid
        @sendTextGrid: .textGrid
    else
        @setting: "scan", "yes"
    endif
    @sendSound: .sound
    @setting: "name", sendSound.name$
    # If the job fails, the user's selection is still theirs.
    selectObject: .sound
    if .textGrid
        plusObject: .textGrid
    endif
    @runJob
    @showResults: sendSound.name$ + "_measured"
endproc

procedure measureSelection: .measure$
    .from = Get start of selection
    .to = Get end of selection
    if .from = .to
        exitScript: "Select the stretch that you want to measure first.", newline$
    endif
    .info$ = Editor info
    .textGrid = extractNumber (.info$, "Editor name:")
    # The model listens a little beyond each token.
    Select: .from - 1, .to + 1
    .sound = nocheck Extract selected sound (preserve times)
    Select: .from, .to
    endeditor
    if .sound = undefined or numberOfSelected ("Sound") <> 1
        exitScript: "This window has no sound. Select the Sound and the TextGrid together, and click View & Edit.", newline$
    endif
    .sound = selected ("Sound")
    @newJob: "measure"
    @sendFields: .measure$
    @setting: "from", string$ (.from)
    @setting: "to", string$ (.to)
    @sendSound: .sound
    removeObject: .sound
    @sendTextGrid: .textGrid
    @runJob
    @showResults: sendTextGrid.name$ + "_measured"
endproc

procedure measureFolder: .measure$
    @newJob: "folder"
    @sendFields: .measure$
    @setting: "recordings", recordings$
    @setting: "results", results$
    @setting: "scan", if without_TextGrids = 2 then "yes" else "" fi
    @setting: "asr", if without_TextGrids = 3 then "yes" else "" fi
    @runLongJob
    @showResults: "measurements"
endproc

procedure sendFields: .measure$
    @setting: "measure", .measure$
    @setting: "tier", phone_tier$
    @setting: "windows", window_tier$
    @setting: "consonants", consonants$
    @setting: "labels", label_set$
    @setting: "model", model$
    @optionalField: "language"
    @optionalField: "text"
    @optionalField: "word_tier"
    @optionalField: "channel"
    if variableExists ("acoustic_measures")
        @setting: "acoustics", if acoustic_measures then "yes" else "" fi
    endif
endproc

# Not every form has it.
procedure optionalField: .name$
    if variableExists (.name$ + "$")
        @setting: .name$, '.name$'$
    endif
endproc

include lib/backend.praat
