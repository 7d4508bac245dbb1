# For scripts: the short form, for recordings that have their phones.
form Measure VOT
include lib/fields.praat
endform

@measureObjects: "vot"

include lib/measure.praat
