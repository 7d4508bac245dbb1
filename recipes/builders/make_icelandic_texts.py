"""Icelandic texts read aloud: each MP3 with its text, and with a TextGrid of roughly timed sentences.

usage: make_icelandic_texts.py GIT_DIR OUT
GIT_DIR is ylhyra/ylhyra_content. Only the recordings marked CC0 are taken.
"""

import json
import re
import subprocess
import sys
import unicodedata
from pathlib import Path

import common
from make_icelandic import COMMIT
from praatio import textgrid

AUDIO = "not_data/files/audio/"


def main(repo: str, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    seconds = 0.0
    for page in common.git(repo, "ls-tree", "-r", "--name-only", COMMIT, "data").decode().splitlines():
        text = common.git(repo, "show", f"{COMMIT}:{page}").decode()
        if '"long_audio"' not in text:
            continue
        data = json.loads(text[text.index("{") : text.rindex("}") + 1])
        for name, audio in (data["long_audio"] or {}).items():
            try:
                notes, sound = (
                    common.git(repo, "show", f"{COMMIT}:{AUDIO}{name.replace(' ', '_')}{end}") for end in (".md", "")
                )
                sentences = data["list"]["sentences"]
                timed = [
                    (s["begin"], s["end"], " ".join(sentences[e]["text"] for e in s["elements"]))
                    for s in audio["sync"]["list"]
                    if s["elements"] and all(e in sentences for e in s["elements"])
                ]
            except (subprocess.CalledProcessError, KeyError, TypeError):
                continue
            length = len(common.decode_audio(sound)) / common.RATE
            timed = [(start, min(end, length), words) for start, end, words in timed if start < min(end, length)]
            if b"CC0" not in notes or len(timed) < 5:
                continue
            base = out / re.sub(r"\W+", "-", unicodedata.normalize("NFC", name[:-4]).lower())
            grid = textgrid.Textgrid(0, length)
            grid.addTier(textgrid.IntervalTier("sentences", timed, 0, length))
            grid.save(f"{base}.TextGrid", "short_textgrid", True)
            Path(f"{base}.mp3").write_bytes(sound)
            Path(f"{base}.txt").write_text("\n".join(words for _, _, words in timed) + "\n", encoding="utf-8")
            seconds += length
    print(len(list(out.glob("*.mp3"))), "recordings,", round(seconds / 60), "minutes")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
