form Measure pre-aspiration in a folder
include lib/folder_fields.praat
    comment No phone tiers? Name the language of the texts (is, gd, sv, ipa...):
    sentence Language
include lib/fields.praat
include lib/more_fields.praat
endform

@measureFolder: "preaspiration"

include lib/measure.praat
