form Measure pre-aspiration in the selection
include lib/fields.praat
endform

@measureSelection: "preaspiration"

include lib/measure.praat
