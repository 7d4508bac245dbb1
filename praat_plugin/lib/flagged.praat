tokens$ = "flagged"
sample_size = 1
speaker$ = ""
