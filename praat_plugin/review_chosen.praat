form Review chosen tokens
include lib/review_fields.praat
endform
include lib/review_objects.praat
