# Stepping through the tokens whose status says "(review)". What a person decides is written on the tiers.

# Sets reviewed (the number of decisions) and stopped.
procedure reviewTokens: .sound, .textGrid, .title$
    reviewed = 0
    stopped = 0
    .open = 0
    selectObject: .textGrid
    .tiers = Get number of tiers
    for .tier to .tiers
        .time = -1e30
        while not stopped and .time <> undefined
            @nextDoubtful: .textGrid, .tier, .time
            .time = nextDoubtful.middle
            if .time <> undefined
                if not .open
                    selectObject: .sound, .textGrid
                    View & Edit
                    .open = 1
                endif
                @askAbout: .textGrid, .tier, .time, .title$
            endif
        endwhile
    endfor
endproc

# Tokens are found by time, not by number, since the person may add or remove boundaries between steps.
procedure nextDoubtful: .textGrid, .tier, .after
    selectObject: .textGrid
    .middle = undefined
    .name$ = Get tier name: .tier
    if index_regex (.name$, "auto (pre-aspiration|VOT) status$")
        .count = Get number of intervals: .tier
        .interval = Get interval at time: .tier, .after
        while .middle = undefined and .interval < .count
            .interval += 1
            .label$ = Get label of interval: .tier, .interval
            if index (.label$, "(review)")
                .start = Get start time of interval: .tier, .interval
                .end = Get end time of interval: .tier, .interval
                .middle = (.start + .end) / 2
            endif
        endwhile
    endif
endproc

procedure askAbout: .textGrid, .tier, .time, .title$
    editor: .textGrid
        Zoom: nextDoubtful.start - 0.25, nextDoubtful.end + 0.15
        Move cursor to: .time
    endeditor
    .isVot = endsWith (nextDoubtful.name$, "VOT status")
    beginPause: "Review: " + .title$
        comment: "Now: " + replace_regex$ (nextDoubtful.label$, " \(review\)| #.*", "", 0)
        comment: "Drag any boundary that is wrong, then click Accept."
        comment: "To add an interval, label it " + if .isVot then "VOT or prevoicing." else "pre-aspiration." fi
    .button = endPause: "Finish", "Skip", if .isVot then "No burst" else "Absent" fi, "Accept", 4, 1
    if .button = 1
        stopped = 1
    elsif .button = 3
        @reject: .textGrid, .tier, .time
    elsif .button = 4
        @accept: .textGrid, .tier, .time
    endif
    # Even a skipped token may have been edited.
    reviewed += 1
endproc

procedure accept: .textGrid, .tier, .time
    selectObject: .textGrid
    .interval = Get interval at time: .tier, .time
    .label$ = Get label of interval: .tier, .interval
    if not index (.label$, "(accepted)")
        .label$ = replace_regex$ (.label$, "^(\w+)( \(review\))?", "\1 (accepted)", 1)
    endif
    Set interval text: .tier, .interval, .label$
endproc

# A status without autopreasp's code is a person's, and overrules the intervals.
procedure reject: .textGrid, .tier, .time
    selectObject: .textGrid
    .name$ = Get tier name: .tier
    .interval = Get interval at time: .tier, .time
    Set interval text: .tier, .interval, if endsWith (.name$, "VOT status") then "unmeasurable: no burst" else "absent" fi
endproc

include lib/backend.praat
