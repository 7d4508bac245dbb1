"""What the default network says about each millisecond."""

from enum import IntEnum

from autopreasp.records import Landmark


class Output(IntEnum):
    # Landmarks: the log of the rate at which each occurs, so the sum over a stretch counts the landmarks in it.
    BREATHY_ONSET = 0
    VOICELESS_ONSET = 1
    CLOSURE = 2
    FRICATION = 3
    BURST = 4
    VOICING = 5
    PREVOICING = 6
    PREASPIRATED_CLOSURE = 7  # as CLOSURE, but also taught to stay silent across running speech, for scanning
    # Log odds about a consonant, read at its onset (or, for prevoicing, at its burst).
    IS_PREASPIRATED = 8
    IS_BREATHY = 9
    IS_PREVOICED = 10
    # Log odds that this millisecond lies inside a span.
    IN_BREATHY = 11
    IN_VOICELESS = 12
    IN_CLOSURE = 13
    IN_LAG = 14
    IN_PREVOICING = 15
    # Log odds about the sound of this millisecond. The networks of format 1 end before these.
    VOICE = 16
    NO_CLOSURE = 17  # in a consonant: the mouth stays open, as in a spirant or flap
    CREAK = 18  # slow or uneven pulses, as around a glottal stop


LANDMARKS = slice(0, Output.IS_PREASPIRATED)
ODDS = slice(Output.IS_PREASPIRATED, len(Output))

# The output that stands for each landmark and each span of `records`.
RATES: dict[Landmark, Output] = {
    "breathy_onset": Output.BREATHY_ONSET,
    "voiceless_onset": Output.VOICELESS_ONSET,
    "consonant_onset": Output.CLOSURE,
    "prevoicing_onset": Output.PREVOICING,
    "burst": Output.BURST,
    "voicing_onset": Output.VOICING,
}
INSIDES = {
    "breathy": Output.IN_BREATHY,
    "preaspiration": Output.IN_VOICELESS,
    "closure": Output.IN_CLOSURE,
    "prevoicing": Output.IN_PREVOICING,
    "lag": Output.IN_LAG,
}
