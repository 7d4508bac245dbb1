# For scripts: the short form, for recordings that have their phones.
form Measure VOT in a folder
include lib/folder_fields.praat
include lib/fields.praat
endform

@measureFolder: "vot"

include lib/measure.praat
