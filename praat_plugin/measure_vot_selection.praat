form Measure VOT in the selection
include lib/text_fields.praat
include lib/fields.praat
include lib/more_fields.praat
endform

@measureSelection: "vot"

include lib/measure.praat
