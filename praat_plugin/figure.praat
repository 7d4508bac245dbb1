form Make a figure
    comment Which token? Give its word, a time near it, or the range to show:
    sentence Word
    real Time_(s) 0
    real left_Time_range_(s) 0
    real right_Time_range_(s) 0
    positive Highest_frequency_(Hz) 8000
    comment Leave this empty for all that have labels there:
    sentence Tiers
include lib/page_fields.praat
endform

@soundAndTextGrid
@newJob: "token figure"
@setting: "word", word$
@setting: "at", string$ (time)
@setting: "from", string$ (left_Time_range)
@setting: "to", string$ (right_Time_range)
@setting: "ceiling", string$ (highest_frequency)
@setting: "tiers", tiers$
@sendTextGrid: textGrid
@sendSound: sound
@saveFigure
selectObject: sound, textGrid

include lib/page.praat
