# For scripts: the short form, for recordings that have their phones.
form Measure pre-aspiration in a folder
include lib/folder_fields.praat
include lib/fields.praat
endform

@measureFolder: "preaspiration"

include lib/measure.praat
