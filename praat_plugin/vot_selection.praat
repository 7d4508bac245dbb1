form Measure VOT in the selection
include lib/fields.praat
endform

@measureSelection: "vot"

include lib/measure.praat
