form Rebuild table and report
    comment The folder of results, which holds measurements.csv:
    folder Results (click Browse)
endform

@newJob: "export"
@setting: "results", results$
@setting: "report", "yes"
@runJob
@showResults: "measurements"

include lib/backend.praat
