form Measure pre-aspiration
include lib/text_fields.praat
include lib/fields.praat
include lib/more_fields.praat
endform

@measureObjects: "preaspiration"

include lib/measure.praat
