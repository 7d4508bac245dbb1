form Measure VOT in a folder
include lib/folder_fields.praat
include lib/fields.praat
endform

@measureFolder: "vot"

include lib/measure.praat
