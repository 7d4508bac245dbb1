"""Make examples/synthetic.wav and its TextGrid. The sound is synthetic: nobody spoke it."""

import sys
from dataclasses import replace
from pathlib import Path

import soundfile

from autopreasp.corpus.synthetic import Syllable, synthesise
from autopreasp.io.textgrid import write_textgrid

SYLLABLES = (
    Syllable("pat", ("P", "AE", "T"), vot=0.055, preaspiration=0.045),
    Syllable("tick", ("T", "IH", "K"), vot=0.075, preaspiration=0.070, breathy=0.025),
    Syllable("bet", ("B", "EH", "T"), vot=-0.080, preaspiration=0, breathy=0),
    Syllable("dock", ("D", "AA", "K"), vot=0.015, preaspiration=0.140, closure=0.08),
)

if __name__ == "__main__":
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent
    audio, grid, truth = synthesise(SYLLABLES)
    soundfile.write(folder / "synthetic.wav", audio.samples, audio.rate, subtype="PCM_16")
    write_textgrid(replace(grid, tiers=(*grid.tiers, truth)), folder / "synthetic.TextGrid")
