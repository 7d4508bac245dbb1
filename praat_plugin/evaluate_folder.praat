form Compare with your labels
include lib/label_fields.praat
    comment Leave this empty for the model that made the results, or the default:
    sentence Model
endform

@newJob: "evaluate"
@sendLabelFields
@runLongJob
writeInfoLine: message$

include lib/labels.praat
