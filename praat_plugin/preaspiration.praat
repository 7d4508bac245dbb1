# For scripts: the short form, for recordings that have their phones.
form Measure pre-aspiration
include lib/fields.praat
endform

@measureObjects: "preaspiration"

include lib/measure.praat
