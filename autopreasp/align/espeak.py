"""Reading spelling with the eSpeak that Parselmouth holds."""

import atexit
import json
import os
import re
import subprocess
import sys
import threading

from autopreasp.align.ipa import is_vowel, split_ipa

# The codes are ISO 639's, with eSpeak's own for varieties; the names are Praat's.
LANGUAGES = {
    "af": "Afrikaans", "am": "Amharic", "an": "Aragonese", "ar": "Arabic", "as": "Assamese", "az": "Azerbaijani",
    "bg": "Bulgarian", "bn": "Bengali", "bpy": "Bishnupriya Manipuri", "bs": "Bosnian", "ca": "Catalan",
    "cmn": "Chinese (Mandarin)", "cs": "Czech", "cy": "Welsh", "da": "Danish", "de": "German", "el": "Greek",
    "en": "English (Great Britain)", "en-029": "English (Caribbean)", "en-gb": "English (Great Britain)",
    "en-gb-scotland": "English (Scotland)", "en-gb-x-gbclan": "English (Lancaster)",
    "en-gb-x-gbcwmd": "English (West Midlands)", "en-gb-x-rp": "English (Received Pronunciation)",
    "en-us": "English (America)", "eo": "Esperanto", "es": "Spanish (Spain)", "es-419": "Spanish (Latin America)",
    "et": "Estonian", "eu": "Basque", "fa": "Persian", "fi": "Finnish", "fr": "French (France)",
    "fr-be": "French (Belgium)", "fr-ch": "French (Switzerland)", "ga": "Gaelic (Irish)", "gd": "Gaelic (Scottish)",
    "gn": "Guarani", "grc": "Greek (Ancient)", "gu": "Gujarati", "hak": "Hakka Chinese", "hi": "Hindi",
    "hr": "Croatian", "hu": "Hungarian", "hy": "Armenian (East Armenia)", "hyw": "Armenian (West Armenia)",
    "ia": "Interlingua", "id": "Indonesian", "is": "Icelandic", "it": "Italian", "ja": "Japanese", "jbo": "Lojban",
    "ka": "Georgian", "kl": "Greenlandic", "kn": "Kannada", "ko": "Korean", "kok": "Konkani", "ku": "Kurdish",
    "ky": "Kyrgyz", "la": "Latin", "lfn": "Lingua Franca Nova", "lt": "Lithuanian", "lv": "Latvian", "mi": "Māori",
    "mk": "Macedonian", "ml": "Malayalam", "mr": "Marathi", "ms": "Malay", "mt": "Maltese", "my": "Myanmar (Burmese)",
    "nb": "Norwegian Bokmål", "nci": "Nahuatl (Classical)", "ne": "Nepali", "nl": "Dutch", "no": "Norwegian Bokmål",
    "om": "Oromo", "or": "Oriya", "pa": "Punjabi", "pap": "Papiamento", "pl": "Polish", "pt": "Portuguese (Portugal)",
    "pt-br": "Portuguese (Brazil)", "ro": "Romanian", "ru": "Russian", "sd": "Sindhi", "si": "Sinhala",
    "sk": "Slovak", "sl": "Slovenian", "sq": "Albanian", "sr": "Serbian", "sv": "Swedish", "sw": "Swahili",
    "ta": "Tamil", "te": "Telugu", "tn": "Setswana", "tr": "Turkish", "tt": "Tatar", "ur": "Urdu",
    "vi": "Vietnamese (Northern)", "vi-vn-x-central": "Vietnamese (Central)",
    "vi-vn-x-south": "Vietnamese (Southern)", "yue": "Chinese (Cantonese)", "zh": "Chinese (Mandarin)",
}  # fmt: skip
_LONGEST_WORD = 60  # letters
_WHOLE = re.compile("t[sʃɕ]|d[zʒʑ]|pf")
_LEAKS = {"sx": "ɧ", "#": "\u0325"}  # eSpeak's own names, where it has no IPA for them


class Espeak:
    """It runs in a process of its own, because some words make it crash or loop for ever."""

    def __init__(self, code: str) -> None:
        self._command = [sys.executable, "-P", "-m", "autopreasp.align.espeak_process"]
        self._voice, self._lock = LANGUAGES[code], threading.Lock()
        self._processes: dict[int, subprocess.Popen[bytes]] = {}  # by parent: a forked worker must start its own
        atexit.register(self._stop)

    def _labels(self, word: str) -> list[str]:
        with self._lock:
            if os.getpid() not in self._processes:
                pipes = subprocess.PIPE
                self._processes[os.getpid()] = subprocess.Popen(
                    self._command, bufsize=0, stdin=pipes, stdout=pipes, stderr=subprocess.DEVNULL
                )
            process = self._processes[os.getpid()]
            assert process.stdin and process.stdout
            process.stdin.write(json.dumps([self._voice, word]).encode() + b"\n")
            if answer := process.stdout.readline():
                return json.loads(answer)
            self._stop()
            return []

    def _stop(self) -> None:
        if process := self._processes.pop(os.getpid(), None):
            process.kill()
            process.communicate()

    def __call__(self, word: str) -> list[str]:
        """Empty if it cannot be read."""
        labels = self._labels(word) if len(word) <= _LONGEST_WORD else []
        phones: list[str] = []
        for label in labels:
            for leak, meant in _LEAKS.items():
                label = label.replace(leak, meant)
            parts = split_ipa(re.sub(r"\(.*", "", label))  # a change of language is noted in brackets
            if not parts and phones and label in ("ʲ", "ː", "ʰ", "ʷ"):
                phones[-1] += label
            elif parts and (all(map(is_vowel, parts)) or _WHOLE.match(label)):
                phones.append("".join(parts))
            else:
                phones += parts
        return phones
