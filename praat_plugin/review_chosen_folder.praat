form Review chosen tokens in a folder
    comment The folder of results, which holds measurements.csv:
    folder Results (click Browse)
include lib/review_fields.praat
endform
include lib/review_files.praat
