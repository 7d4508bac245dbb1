textGrid = selected ("TextGrid")
@newJob: "table"
@sendTextGrid: textGrid
@runJob
@showResults: sendTextGrid.name$

include lib/backend.praat
