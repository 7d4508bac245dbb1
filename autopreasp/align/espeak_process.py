"""The program that `espeak.Espeak` starts. For each line of JSON, a voice and a word, it answers with the phones."""

import faulthandler
import json
import sys
from functools import cache

import parselmouth
from parselmouth.praat import call

_OWN_RATE, _FAST = 22_050, 350  # Hz and words a minute: the sound itself is thrown away
_PHONEME_TIER = 4
_PATIENCE = 2  # seconds; a word takes about a millisecond


@cache
def _synthesiser(voice: str) -> parselmouth.Data:
    synthesiser = call("Create SpeechSynthesizer", voice, "Female1")
    call(synthesiser, "Speech output settings", _OWN_RATE, 0.01, 1, 1, _FAST, "IPA")
    return synthesiser


def _phones(voice: str, word: str) -> list[str]:
    try:
        made = call(_synthesiser(voice), "To Sound", word, "yes")
        textgrid = next(thing for thing in made if isinstance(thing, parselmouth.TextGrid))
        count = call(textgrid, "Get number of intervals", _PHONEME_TIER)
        return [call(textgrid, "Get label of interval", _PHONEME_TIER, number + 1) for number in range(count)]
    except (parselmouth.PraatError, UnicodeError):
        return []


if __name__ == "__main__":
    for line in sys.stdin:
        faulthandler.dump_traceback_later(_PATIENCE, exit=True)  # the one timer that fires while Praat holds the GIL
        phones = _phones(*json.loads(line))
        faulthandler.cancel_dump_traceback_later()
        sys.stdout.write(json.dumps(phones) + "\n")
        sys.stdout.flush()
