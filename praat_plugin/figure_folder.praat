form Plot the distributions
    comment The folder of results, which holds measurements.csv:
    folder Results (click Browse)
    optionmenu Grouping: 1
        option consonant
        option speaker
    sentence Consonants
include lib/page_fields.praat
endform

@newJob: "distributions"
@setting: "results", results$
@setting: "by", grouping$
@setting: "consonants", consonants$
@saveFigure

include lib/page.praat
