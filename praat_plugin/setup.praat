# autopreasp: measures pre-aspiration and voice onset time. Installed by `autopreasp install-plugin`.
# The scripts only pass objects to and from the Python package, which does all the measuring.

@addCommands: "Sound"
@addCommands: "LongSound"

procedure addCommands: .class$
    Add action command: .class$, 1, "TextGrid", 1, "", 0, "Measure pre-aspiration...", "", 0, "measure_preaspiration.praat"
    Add action command: .class$, 1, "TextGrid", 1, "", 0, "Measure VOT...", "", 0, "measure_vot.praat"
    Add action command: .class$, 1, "TextGrid", 1, "", 0, "Review doubtful tokens...", "", 0, "review.praat"
    Add action command: .class$, 1, "TextGrid", 1, "", 0, "Review chosen tokens...", "", 0, "review_chosen.praat"
    Add action command: .class$, 1, "TextGrid", 1, "", 0, "Make a figure...", "", 0, "figure.praat"
    Add action command: .class$, 1, "", 0, "", 0, "Measure pre-aspiration...", "", 0, "measure_preaspiration.praat"
    Add action command: .class$, 1, "", 0, "", 0, "Measure VOT...", "", 0, "measure_vot.praat"
endproc

Add action command: "TextGrid", 1, "", 0, "", 0, "To Table (autopreasp)", "", 0, "table.praat"

Add menu command: "TextGridEditor", "Tier", "Measure pre-aspiration...", "", 0, "measure_preaspiration_selection.praat"
Add menu command: "TextGridEditor", "Tier", "Measure VOT...", "", 0, "measure_vot_selection.praat"

Add menu command: "Objects", "New", "autopreasp (whole folder)", "", 0, ""
Add menu command: "Objects", "New", "Measure pre-aspiration...", "autopreasp (whole folder)", 1, "measure_preaspiration_folder.praat"
Add menu command: "Objects", "New", "Measure VOT...", "Measure pre-aspiration...", 1, "measure_vot_folder.praat"
Add menu command: "Objects", "New", "Review doubtful tokens...", "Measure VOT...", 1, "review_folder.praat"
Add menu command: "Objects", "New", "Review chosen tokens...", "Review doubtful tokens...", 1, "review_chosen_folder.praat"
Add menu command: "Objects", "New", "Rebuild table and report...", "Review chosen tokens...", 1, "report_folder.praat"
Add menu command: "Objects", "New", "Label a blind sample...", "Rebuild table and report...", 1, "validate_folder.praat"
Add menu command: "Objects", "New", "Plot the distributions...", "Label a blind sample...", 1, "figure_folder.praat"
Add menu command: "Objects", "New", "Adapt the model...", "Plot the distributions...", 1, "adapt_folder.praat"
Add menu command: "Objects", "New", "Compare with your labels...", "Adapt the model...", 1, "evaluate_folder.praat"
Add menu command: "Objects", "New", "Add an extra...", "Compare with your labels...", 1, "add_extra.praat"
Add menu command: "Objects", "New", "Check the installation", "Add an extra...", 1, "doctor.praat"
