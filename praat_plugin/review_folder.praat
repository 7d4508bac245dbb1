form Review doubtful tokens in a folder
    comment The folder of results, which holds measurements.csv:
    folder Results (click Browse)
endform
include lib/flagged.praat
include lib/review_files.praat
