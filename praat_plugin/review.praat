include lib/flagged.praat
include lib/review_objects.praat
