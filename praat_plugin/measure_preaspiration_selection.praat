form Measure pre-aspiration in the selection
include lib/text_fields.praat
include lib/fields.praat
include lib/more_fields.praat
endform

@measureSelection: "preaspiration"

include lib/measure.praat
