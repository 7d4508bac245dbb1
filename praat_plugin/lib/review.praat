# Showing the tokens of the Table `queue`, which the backend chose. What a person decides is written on the tiers.
# The including script defines openFile: .row, which must leave that token's `sound` and `textGrid` in an editor.

# Sets reviewed, the number of tokens shown.
procedure reviewQueue
    .count = object [queue].nrow
    reviewed = 0
    .row = 1
    .back = 0
    while .row <= .count
        @openFile: .row
        @findTiers: .row
        if .back
            @undo: .row
        endif
        @show: .row
        reviewed += 1
        beginPause: "Review: " + string$ (.row) + " of " + string$ (.count)
            comment: object$ [queue, .row, "token"]
            comment: object$ [queue, .row, "said"]
            comment: object$ [queue, .row, "why"]
            comment: "Drag any boundary that is wrong, then click Accept."
            comment: "To add an interval, label it " + if isVot then "VOT or prevoicing." else "pre-aspiration." fi
        .button = endPause: "Finish", "Back", "Skip", if isVot then "No burst" else "Absent" fi, "Accept", 5, 1
        .back = .button = 2 and .row > 1
        if .button = 1
            .row = .count + 1
        elsif .button = 2
            .row -= .back
        else
            @findTiers: .row
            @decide: .row, .button
            .row += 1
        endif
    endwhile
endproc

# Tiers are found by name and tokens by time, since the person may add or remove either between steps.
procedure findTiers: .row
    selectObject: textGrid
    spanTier = 0
    statusTier = 0
    .tiers = Get number of tiers
    for .tier to .tiers
        .name$ = Get tier name: .tier
        if not spanTier and .name$ = object$ [queue, .row, "span_tier"]
            spanTier = .tier
        elsif not statusTier and .name$ = object$ [queue, .row, "status_tier"]
            statusTier = .tier
        endif
    endfor
    isVot = endsWith (object$ [queue, .row, "span_tier"], "VOT")
    status = 0
    span = 0
    if spanTier and statusTier
        status = Get interval at time: statusTier, object [queue, .row, "time"]
        .interval = Get interval at time: spanTier, object [queue, .row, "span_time"]
        .label$ = Get label of interval: spanTier, max (.interval, 1)
        span = if .label$ = "pre-aspiration" or .label$ = "VOT" or .label$ = "prevoicing" then .interval else 0 fi
    endif
endproc

procedure show: .row
    .start = object [queue, .row, "span_time"]
    .end = .start
    .margin = 0.2
    if span
        .start = Get start time of interval: spanTier, span
        .end = Get end time of interval: spanTier, span
        # A few glottal cycles beside a VOT, and room for the breathy voice and closure beside a pre-aspiration.
        .margin = max (if isVot then 0.04 else 0.12 fi, .end - .start)
    endif
    .tiers = Get number of tiers
    editor: textGrid
        .info$ = Editor info
        .selected = extractNumber (.info$, "Selected tier:")
        if spanTier and .selected <> undefined
            for .step to (spanTier - .selected + .tiers) mod .tiers
                Select next tier
            endfor
        endif
        Select: .start, .end
        Zoom: .start - .margin, .end + .margin
    endeditor
endproc

# A status without autopreasp's code is a person's, and overrules the intervals.
procedure decide: .row, .button
    oldStatus$ [.row] = ""
    oldSpan$ [.row] = ""
    if .button > 3 and status
        oldStatus$ [.row] = Get label of interval: statusTier, status
        .label$ = oldStatus$ [.row]
        if .button = 4
            .label$ = if isVot then "unmeasurable: no burst" else "absent" fi
            if span
                oldSpan$ [.row] = Get label of interval: spanTier, span
                Set interval text: spanTier, span, ""
            endif
        elsif not index (.label$, "(accepted)")
            .label$ = replace_regex$ (.label$, "^(\w+)( \(review\))?", "\1 (accepted)", 1)
        endif
        Set interval text: statusTier, status, .label$
        newStatus$ [.row] = .label$
    endif
endproc

# Takes back what a button wrote, unless the person has typed over it since. Dragged boundaries stay.
procedure undo: .row
    if status and oldStatus$ [.row] <> ""
        .now$ = Get label of interval: statusTier, status
        if .now$ = newStatus$ [.row]
            Set interval text: statusTier, status, oldStatus$ [.row]
            .interval = Get interval at time: spanTier, object [queue, .row, "span_time"]
            .label$ = Get label of interval: spanTier, .interval
            if .label$ = ""
                Set interval text: spanTier, .interval, oldSpan$ [.row]
            endif
        endif
        @findTiers: .row
    endif
endproc

procedure sendChoice
    @setting: "tokens", tokens$
    @setting: "sample", string$ (sample_size)
    @setting: "speaker", speaker$
endproc

include lib/backend.praat
