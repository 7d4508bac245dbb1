form Measure VOT
include lib/text_fields.praat
include lib/fields.praat
include lib/more_fields.praat
endform

@measureObjects: "vot"

include lib/measure.praat
