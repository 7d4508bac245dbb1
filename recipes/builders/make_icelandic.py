"""Icelandic words whose spelling says whether they are pre-aspirated.

usage: make_icelandic.py GIT_DIR OUT
GIT_DIR is ylhyra/ylhyra_content. Needs ffmpeg, praatio, soundfile, pocketsphinx.
It takes one speaker, and half of the word forms, which leaves the rest for an independent test.
"""

import re
import sys
import zlib
from collections import Counter
from pathlib import Path

import common

COMMIT = "0263c74494815af25a0304cba996cfb312a4255e"
FOLDER = "not_data/files/audio/pronunciation/"
# Nearest English phones. Doubled and single stops get one label, so the tier gives nothing away.
_LETTERS = (
    "au=OY,ei=EY,ey=EY,hv=K V,pp=P,tt=T,kk=K,bb=P,dd=T,gg=K,ll=D L,nn=N,mm=M,ss=S,rr=R,ff=F,ng=NG G,"
    "nk=NG K,a=AA,á=AW,e=EH,é=Y EH,i=IH,y=IH,í=IY,ý=IY,o=AO,ó=OW,u=UH,ú=UW,æ=AY,ö=AH,þ=TH,ð=DH,"
    "j=Y,x=K S,h=HH,c=K,z=S,q=K,w=V,b=B,d=D,f=F,g=G,k=K,l=L,m=M,n=N,p=P,r=R,s=S,t=T,v=V"
)
LETTERS = dict(pair.split("=") for pair in _LETTERS.split(","))
VOWEL = "aáeéiyíýoóuúæö"
FIRST = f"^[^{VOWEL}]*(?:au|ei|ey|[{VOWEL}])"
EXPECT = {
    "present": re.compile(f"({FIRST})(?:pp|tt|kk|[ptk][ln])(?:[{VOWEL}j]|$)"),
    "absent": re.compile(f"({FIRST})(?:bb|dd|gg|[ptk])j?[{VOWEL}]"),
}
COMPOUNDS = re.compile("^(útl|vitl|ókei|mótl)")


def phones_of(spelling: str) -> list[str]:
    return " ".join(LETTERS[m] for m in re.findall("|".join(LETTERS), spelling)).split()


def expectation(word: str) -> tuple[str, int] | None:
    for status, pattern in EXPECT.items():
        if (match := pattern.match(word)) and not COMPOUNDS.match(word):
            return status, len(phones_of(match[1]))
    return None


def main(repo: str, out: Path) -> None:
    decoder, uses, rows = common.new_decoder(), Counter(), []
    names = set(common.git(repo, "ls-tree", "--name-only", COMMIT, FOLDER).decode().splitlines())
    for number, name in enumerate(sorted(n for n in names if n.endswith(".wav"))):
        if (sidecar := name[:-4] + ".mp3.md") not in names:
            continue
        notes = common.git(repo, "show", f"{COMMIT}:{sidecar}").decode()
        speaker = re.search(r"speaker: (\w+)", notes)[1]
        words = re.findall(r"[a-záéíóúýþæöð]+", re.search(r"recording of: (.*)", notes)[1].lower())

        def wanted(word: str, speaker: str = speaker) -> bool:
            mine = speaker == "E" and zlib.crc32(word.encode()) % 2 == 0
            return mine and expectation(word) is not None and uses[speaker, word] < 4

        if not any(map(wanted, words)):
            continue
        for word in words:
            if decoder.lookup_word(word + "_") is None:
                decoder.add_word(word + "_", " ".join(phones_of(word)), True)
        samples = common.decode_audio(common.git(repo, "show", f"{COMMIT}:{name}"))
        try:
            aligned = common.align(decoder, samples, " ".join(w + "_" for w in words))
        except RuntimeError:
            continue
        stem = f"{speaker.lower()}-{number:04}"
        common.save(out / speaker.lower() / stem, samples, aligned)
        for (_, _, word), phones in aligned:
            if wanted(word):
                uses[speaker, word] += 1
                status, index = expectation(word)
                start, end, _ = phones[index]
                rows.append([stem, speaker.lower(), word, round((start + end) / 2, 3), status])
    common.write_table(out / "presence.csv", ["file", "speaker", "word", "anchor", "expected"], rows)
    print(Counter((row[1], row[4]) for row in rows))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
