"""From a text as people type it to its words, spelled as they were."""

import re
import unicodedata

_NOTE = re.compile(r"\[[^\[\]\n]*\]|<[^<>\n]*>|\{[^{}\n]*\}|\(\([^()\n]*\)\)")  # [laughs], <noise>, {LG}, ((unclear))
_INVISIBLE = re.compile("[\u200b\u00ad\u2060\ufeff]")
_HAN = "\u3400-\u9fff"
_BREAK = re.compile(rf"[\s/|–—…]+|\.{{2,}}|(?<=[^\W\d])[,;!?]+(?=\w)|(?<=[{_HAN}])|(?=[{_HAN}])")
_SPOKEN_SIGNS = "%&§"
_IPA_PUNCTUATION = '[]/()⟨⟩<>,;!?"“”„|‖.'


def words_of(text: str, *, ipa: bool = False) -> list[str]:
    """Without punctuation and notes in brackets. In IPA, brackets hold the transcription itself."""
    text = _INVISIBLE.sub("", text)
    if ipa:
        words = (word.strip(_IPA_PUNCTUATION) for word in text.split())
    else:
        words = (_bare(word) for word in _BREAK.split(_NOTE.sub(" ", text)))
    return [word for word in words if any(sign.isalnum() or sign in _SPOKEN_SIGNS for sign in word)]


def folded(word: str) -> str:
    """What two spellings of one word share."""
    return unicodedata.normalize("NFC", word).lower().replace("’", "'")


def _bare(word: str) -> str:
    marks = {sign for sign in word if unicodedata.category(sign)[0] == "P" or sign in "=+*~^`´"} - {*_SPOKEN_SIGNS}
    return word.strip("".join(marks))
