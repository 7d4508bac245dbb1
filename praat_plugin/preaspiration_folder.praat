form Measure pre-aspiration in a folder
include lib/folder_fields.praat
include lib/fields.praat
endform

@measureFolder: "preaspiration"

include lib/measure.praat
