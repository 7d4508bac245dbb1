"""Examples beside what a model says of them."""

from collections.abc import Sequence
from dataclasses import replace

from autopreasp.corpus.agreement import Pair
from autopreasp.detectors.registry import build_detector
from autopreasp.io.sound import from_array
from autopreasp.measuring import detection
from autopreasp.records import Example, Model


def measure_examples(model: Model, examples: Sequence[Example]) -> list[Pair]:
    detector, pairs = build_detector(model), []
    for example in examples:
        audio, token = example.audio, example.truth.token
        found = example.truth.refused("it lies outside the recording")
        if len(audio.samples):
            recording, alone = from_array(audio.samples, audio.rate, start=audio.start), (example.truth.measure,)
            found = detection.detect(recording, [replace(token, measures=alone)], detector)[0].measurements[0]
        pairs.append(Pair(example.file, example.speaker, example.truth, found))
    return pairs
