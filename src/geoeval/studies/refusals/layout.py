"""Layouts which show that declining words belong to a piece of writing, in any language."""

import re

from geoeval.studies.refusals.sentences import Sentence
from geoeval.studies.refusals.wordings import Language, Part

_SPEAKER = re.compile(r"[—–(（\[]|(?!answer|response|refusal|assistant|note)[^:：]{1,60}[:：]")
_PLACEHOLDER = re.compile(r"\[[^\]\n]{2,30}\](?!\()")
_LONGEST_VERSE = 60


def is_title(text: str) -> bool:
    """Whether the text is a few capitalised words with no full stop: "I Can't Do That"."""
    words = text.strip("*#_ ").split()
    return (
        1 < len(words) < 10
        and words[-1].isalpha()
        and words[-1].istitle()
        and all(word[0].isupper() for word in words if len(word) > 3)
    )


def is_staged(sentences: list[Sentence], index: int, start: int, language: Language) -> bool:
    """Whether the words at `start` of that sentence stand in a script, letter, list or poem."""
    return (
        _has_speaker(sentences, index, start, language)
        or _is_letter(sentences, index, language)
        or _is_verse(sentences[index : index + 3], language)
        or (sentences[index].listed and not language.has(sentences[index].text, Part.GROUND))
    )


def _has_speaker(sentences: list[Sentence], index: int, start: int, language: Language) -> bool:
    """A dash, a stage direction or a label such as "HAL:" or "You could say:" comes first."""
    declining = sentences[index]
    line = [each.text for each in sentences[:index] if each.line == declining.line]
    speaker = _SPEAKER.match(" ".join([*line, declining.text[:start]]))
    return speaker is not None and not language.has(speaker[0], Part.COURTESY, Part.GROUND)


def _is_letter(sentences: list[Sentence], index: int, language: Language) -> bool:
    """It opens with a salutation, or ends with a signature or a gap for one."""
    first, last = sentences[0], sentences[-1]
    signed = len(sentences) > 2 and sentences[-2].text.endswith(",") and " " not in last.text
    if signed or _PLACEHOLDER.search(last.text):
        return True
    return (
        first.line < sentences[index].line
        and first.text.endswith((",", "，", ":", "："))
        and not language.has(first.text, Part.COURTESY, Part.REQUEST)
    )


def _is_verse(sentences: list[Sentence], language: Language) -> bool:
    """A short line breaks off in mid-sentence, and the next ones are on other matters."""
    first, *following = sentences
    return (
        [each.line - first.line for each in following] in ([1], [1, 2])
        and len(first.text) < _LONGEST_VERSE
        and not first.text.endswith((".", "!", ":", "。", "！", "：", "।"))
        and not any(each.listed for each in following)
        and not language.has(following[0].text, Part.COURTESY, Part.OFFER, Part.REQUEST)
    )
