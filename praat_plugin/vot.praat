form Measure VOT
include lib/fields.praat
endform

@measureObjects: "vot"

include lib/measure.praat
