"""Lessons as tokens, with the prompt exactly as the server will build it."""

from array import array
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from geoeval.models.errors import InputError
from geoeval.studies.training_sets import TrainingExample

IGNORED = -100
"""The label of a token that has no part in the loss."""


class Encoded(NamedTuple):
    tokens: Sequence[int]
    prompt_length: int

    @property
    def labels(self) -> list[int]:
        return [*[IGNORED] * self.prompt_length, *self.tokens[self.prompt_length :]]


class Encoder:
    def __init__(self, tokenizer: Any, stops: Collection[int], arguments: Mapping[str, object]):
        """`stops` are the tokens at which the server ends an answer."""
        self._tokenizer = tokenizer
        self._stops = list(stops)
        self._arguments = arguments

    def __call__(self, lesson: TrainingExample) -> Encoded:
        """Raises `InputError` if the chat template refuses the messages."""
        chat = lesson.chat()
        prompt, whole = self._render(chat[:-1], opening=True), self._render(chat)
        target = lesson.target.strip()
        # Templates differ in what they put around an answer, such as an empty reasoning block.
        start = whole.find(target, len(prompt)) if whole.startswith(prompt) else -1
        end = start + len(target)
        answer, closing = (whole[len(prompt) : end], whole[end:]) if start >= 0 else (target, "")
        asked, joint = self._tokens(prompt), self._tokens(prompt + answer)
        # Some tokenizers put a space before a text, so the answer is read in its place if it can.
        tokens = joint if joint[: len(asked)] == asked else asked + self._tokens(answer)
        if not lesson.cut_off:
            tokens += self._ending(closing)
        return Encoded(array("l", tokens), len(asked))

    def _ending(self, closing: str) -> list[int]:
        """What follows the answer, up to the token that stops it. No model writes the rest."""
        tokens = self._tokens(closing)
        for index, token in enumerate(tokens):
            if token in self._stops:
                return tokens[: index + 1]
        return self._stops[:1]

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False, verbose=False))

    def _render(self, messages: list[dict[str, str]], *, opening: bool = False) -> str:
        from jinja2 import TemplateError

        try:
            return str(
                self._tokenizer.apply_chat_template(
                    messages, tokenize=False, add_generation_prompt=opening, **self._arguments
                )
            )
        except TemplateError as error:
            raise InputError(
                f"Its chat template refuses the run's messages ({error}). If it takes no system "
                "message, make the run's system templates empty."
            ) from error


def in_parts(rows: Sequence[Encoded], most_tokens: int) -> list[list[Encoded]]:
    """A batch in parts that fit in memory, each of rows that are about as long as each other."""
    parts: list[list[Encoded]] = []
    for row in sorted(rows, key=lambda row: -len(row.tokens)):
        width = len(parts[-1][0].tokens) if parts else 0
        if parts and (len(parts[-1]) + 1) * width <= most_tokens and len(row.tokens) > 0.8 * width:
            parts[-1].append(row)
        else:
            parts.append([row])
    return parts
