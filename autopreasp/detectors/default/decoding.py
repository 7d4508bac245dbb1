"""The decoder's parameters, which a model's card holds under `decoding`.

The defaults are those of format 1, whose cards hold none. They were set by hand, and recipes/fit_decoder.py starts
from them; a card lists those that it fitted under `fitted_decoding`. Evidence
is the number of landmarks of a kind that the network counts near a time.
"""

from dataclasses import dataclass
from typing import NamedTuple


class Hint(NamedTuple):
    """A landmark costs nothing from `opens` after one edge of a phone to `closes` after another.

    Outside, it costs at first one nat for every `early` or `late`. All are in seconds.
    """

    opens: float
    closes: float
    early: float
    late: float


@dataclass(frozen=True)
class Decoding:
    # Where to search, in seconds from the aligner's interval.
    context: float = 0.05  # heard beyond the search window, so that its edge tells the network nothing
    longest_phone: float = 0.6  # of a longer interval only the edge beside the vowel is searched
    before_phone: float = 0.4
    after_phone: float = 0.2
    into_fricative: float = 0.3
    before_pause: float = 0.42  # there, aligners often take the closure for the pause
    release_after_window: float = 0.25
    longest_vot_phone: float = 0.3
    before_vot: float = 0.15
    before_vot_after_pause: float = 0.38  # no rival stop can be mistaken for this one
    after_vot: float = 0.18
    shortest_window_ms: int = 15

    # What the aligner's interval says of each landmark.
    hint_tail: float = 1.5  # the cost levels off, as one alignment in a hundred is wrong by a whole syllable
    onset_hint: Hint = Hint(-0.02, -0.02, 0.03, 0.02)  # noqa: RUF009
    onset_into_fricative: float = 0.15
    onset_in_vowel_hint: Hint = Hint(0.02, 0, 0.1, 1)  # noqa: RUF009
    burst_before_vowel_hint: Hint = Hint(-0.15, 0.01, 0.03, 0.025)  # noqa: RUF009
    burst_hint: Hint = Hint(0.02, 0.03, 0.04, 0.02)  # noqa: RUF009
    late_burst_before_pause: float = 0.2
    voicing_hint: Hint = Hint(-0.03, 0.06, 0.03, 0.06)  # noqa: RUF009

    # How much a millisecond that does not look like a span's inside counts against it: little, since neighbouring
    # milliseconds say the same thing.
    inside_breathy: float = 0.04
    inside_preaspiration: float = 0.015
    inside_closure: float = 0.015
    inside_lag: float = 0.01
    inside_prevoicing: float = 0.04

    # Placing the landmarks.
    shortest_span_ms: int = 3
    unseen_log_rate: float = -11.0  # of a landmark that leaves no trace, such as the burst of an unreleased stop
    hardened_fricative: float = -4  # log share of a closure where the label is a fricative
    spirantised_stop: float = -5
    near_ms: int = 20  # within which evidence is counted
    unbroken_voice_rate: float = 0.1
    unbroken_voice_probability: float = 0.9
    least_prevoicing_evidence: float = 0.25
    least_prevoicing_evidence_in_silence: float = 0.03125
    silence_ms: int = 60

    # The closure's voicing, for a network that hears voice.
    voice_log_odds: float = 0.7  # echo and hum look a little like voice, so a millisecond needs more than even odds
    murmur_below_vowel_db: float = 15  # between the usual voiced closure's 8 and the usual voiceless one's 24
    murmur_db_a_nat: float = 6
    murmur_above_floor_db: float = 10
    most_level_odds: float = 2
    vowel_end_ms: int = 50
    least_fresh_voice: float = 0.7  # the mean probability, for voice that starts out of silence
    aspirated_lag_ms: int = 40
    aspirated_doubt: float = 0.4  # that such a stop is voiced, when most of its closure seems to be
    shortest_voice_ms: int = 8
    shortest_prevoicing_ms: int = 18
    sure_prevoicing_ms: int = 30
    longest_prevoicing_ms: int = 320
    longest_fading_ms: int = 100
    least_murmur: float = 0.3
    partly_voiced_share: float = 0.1  # Davidson's (2016) limit
    voiced_share_spread: float = 0.05
    usual_closure_ms: int = 50  # where neither the sound nor the aligner says when it starts
    unheard_onset_ms: int = 25  # how far off the aligner's start of a closure may be
    no_closure_probability: float = 0.6
    creak_beside_ms: int = 30  # of the consonant's start; after its burst, creak is the next vowel's
    longest_flap_ms: int = 25  # of a fully voiced closure; a stop's lasts twice as long
    least_voiced_stop: float = 0.2  # evidence for its onset times that for its burst; a Spanish spirant has less
    glottal_lag_ms: int = 25  # the glottis opens straight into voice
    shortest_creak_ms: int = 20  # about two slow pulses

    # What is reported.
    presence_log_odds: float = 0.0  # fitted in adapting, to what a person counts as pre-aspiration
    least_trace: float = 0.015  # with less evidence for a landmark, its time would be a guess
    least_burst: float = 0.05
    least_onset: float = 0.1
    least_breathy_if_present: float = 0.1
    long_lag_ms: tuple[float, float] = (20, 40)  # between which the calibrated shift sets in
    window_edge: float = 0.002
    same_burst: float = 0.003
    gap_above_closure_db: float = 8  # these two were read off seven glottal gaps of American readers
    gap_below_release_db: float = 12

    # Scanning.
    scan_half_width_ms: int = 15
    scan_apart_ms: int = 40
    scan_least_closure: float = 0.35
    scan_least_preaspirated_closure: float = 0.65
    scan_least_burst: float = 0.3
    scan_least_voicing: float = 0.3
    scan_plain_log_odds: float = -2
    scan_same_stop_ms: int = 80
    scan_shortest_closure_ms: int = 8
    scan_longest_closure_ms: int = 320
    scan_longest_lag_ms: int = 170
    scan_unseen_closure_ms: int = 60
    scan_margin_ms: int = 10
    scan_music_steadiness: float = 0.2  # 99% of stops in speech have under 0.14, and half of those in music over 0.4
    scan_least_voice: float = 0  # log odds, in the surest stretch of voice beside a stop
    scan_voice_ms: int = 30
    scan_voice_within_ms: int = 300
