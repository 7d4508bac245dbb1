form Adapt the model
include lib/label_fields.praat
    comment The model to start from:
    sentence Model default
    boolean Train_the_network 0
endform

@newJob: "adapt"
@sendLabelFields
@setting: "network", if train_the_network then "yes" else "" fi
@runLongJob
writeInfoLine: message$

include lib/labels.praat
