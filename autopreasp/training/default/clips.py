"""A labelled token in the form that training edits: samples, and times in milliseconds from the first of them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from autopreasp.detectors.default.outputs import RATES, Output
from autopreasp.features.spectra import MILLISECOND, RATE, Frames
from autopreasp.records import Example, Measure
from autopreasp.training.default.noise import ramp


@dataclass(frozen=True)
class Clip:
    samples: Frames
    measure: Measure
    onset: Output  # the landmark at which the consonant begins: CLOSURE or FRICATION
    times: dict[Output, float]  # empty where only the status is known
    phone: tuple[float, float]  # the aligner's guess
    zone: tuple[float, float]  # where no landmark of another token can lie
    present: bool
    breathy: bool | None  # None where nobody said
    quiet_around: bool = False  # no other consonant of the recording is pre-aspirated
    released: bool = True
    before_pause: bool = False
    lacking: tuple[Output, ...] = ()  # if any: all that is known is that these landmarks are not in the zone
    editable: bool = True
    # Where there is known to be "voice" and "no voice", and the mouth to be "shut" or "open".
    stretches: dict[str, tuple[tuple[float, float], ...]] = field(default_factory=dict)

    @classmethod
    def of(cls, example: Example, *, marks_breathy: bool = True, quiet_around: bool = False) -> "Clip":
        truth, token, audio = example.truth, example.truth.token, example.audio
        assert audio.rate == RATE
        onset = Output.FRICATION if token.manner == "fricative" else Output.CLOSURE
        # Of a VOT, only its two ends were looked at by whoever labelled or accepted it.
        main = next((span for span in truth.spans if span.sign), None)
        names = (main.first, main.last) if main and truth.measure == "vot" else truth.times
        seconds = {onset if name == "consonant_onset" else RATES[name]: truth.times[name] for name in names}
        if truth.status != "present":
            seconds.pop(Output.VOICELESS_ONSET, None)

        def ms(time: float) -> float:
            return 1000 * (time - audio.start)

        times = {landmark: ms(time) for landmark, time in seconds.items()}
        start, end = ms(token.phone.start), ms(token.phone.end)
        if truth.measure == "vot":
            zone = start - 10, end + 50
        else:
            zone = max(ms(token.previous.start) - 30, start - 300) if token.previous else start, end + 30
        if times:
            zone = min(zone[0], min(times.values()) - 50), max(zone[1], max(times.values()) + 50)
        before_pause = token.next is None and not token.is_window
        if before_pause and truth.release is not None:  # the fading of a release must not pass for a closure
            zone = zone[0], max(zone[1], min(ms(truth.release) + 220, ms(audio.end) + 40))
        breathy = Output.BREATHY_ONSET in times if times and marks_breathy else None
        present = truth.status == "present"
        clip = cls(audio.samples, truth.measure, onset, times, (start, end), zone, present, breathy, quiet_around)
        creak = tuple((ms(interval.start), ms(interval.end)) for interval in example.creak)
        return replace(clip, before_pause=before_pause, stretches={"creak": creak} if creak else {})

    @property
    def length(self) -> float:
        return len(self.samples) / MILLISECOND

    def part(self, start: float, end: float) -> Frames:
        return self.samples[at(start) : at(end)]

    def moved(self, samples: Frames, move: Callable[[float], float]) -> "Clip":
        """The same token on edited samples, where `move` gives each time's new place."""
        return replace(
            self,
            samples=samples.astype(np.float32, copy=False),
            times={landmark: move(time) for landmark, time in self.times.items()},
            phone=(move(self.phone[0]), move(self.phone[1])),
            zone=(move(self.zone[0]), move(self.zone[1])),
            stretches={name: tuple((move(a), move(b)) for a, b in runs) for name, runs in self.stretches.items()},
        )

    def with_insertion(self, time: float, addition: Frames, overlap: float = 3) -> "Clip":
        """Put sound in at a time, fading in and out over the real sound on either side."""
        cut, fade = at(time), at(overlap)
        rise = np.sqrt(ramp(fade, 0, overlap))
        head, tail, addition = self.samples[:cut].copy(), self.samples[cut:].copy(), addition.copy()
        head[-fade:] = head[-fade:] * rise[::-1] + addition[:fade] * rise
        tail[:fade] = tail[:fade] * rise + addition[-fade:] * rise[::-1]
        added = len(addition) / MILLISECOND - 2 * overlap
        return self.moved(np.concatenate([head, addition[fade:-fade], tail]), lambda t: t + added * (t >= time))


def at(milliseconds: float) -> int:
    """The sample at a time."""
    return max(round(milliseconds * MILLISECOND), 0)
