form Measure pre-aspiration
include lib/fields.praat
endform

@measureObjects: "preaspiration"

include lib/measure.praat
