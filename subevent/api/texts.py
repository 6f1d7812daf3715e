"""Documents that a caller gives as strings, in place of files."""

from collections.abc import Iterable, Mapping
from typing import Any

from subevent.api.outcome import Outcome
from subevent.errors import InputError
from subevent.ingest.file_names import Inputs
from subevent.ingest.readers.cells import encodable
from subevent.ingest.readers.limits import DOCUMENT_CHARACTERS
from subevent.ingest.readers.records import ReadOptions

Texts = str | Iterable[str] | Mapping[Any, str]
"""One document, several, or several by key."""

FILE_NAME = "texts"
"""What stands for a file's name in the ids of these documents."""


class GivenTexts:
    """Each string is one document of plain text. It is never taken for a path, a table or markup."""

    def __init__(self, texts: Texts) -> None:
        if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
            texts = [texts]
        keyed = list(texts.items() if hasattr(texts, "items") else enumerate(texts))  # a pandas Series has items too
        self.documents = [_checked(key, text) for key, text in keyed]
        self.ids = [f"{FILE_NAME}#{number}" for number in range(len(keyed))]
        self._keys = {id: key for id, (key, _) in zip(self.ids, keyed, strict=True)}

    def with_own_keys(self, outcome: Outcome) -> Outcome:
        """Replace each row's `document` by the position or key under which the caller gave it."""
        return Outcome([row | {"document": self._keys[row["document"]]} for row in outcome.rows], outcome.skipped)


def files_or_texts(inputs: Inputs | None, options: ReadOptions | None, texts: Texts | None) -> Inputs | GivenTexts:
    """Return the one of `inputs` and `texts` that the caller gave."""
    if inputs is not None and texts is None:
        return inputs
    if inputs is not None or texts is None:
        raise InputError("Pass either files as `inputs` or strings as `texts`.")
    if options not in (None, ReadOptions()):
        raise InputError("`options` say how to read files, so leave them out with `texts`.")
    return GivenTexts(texts)


def _checked(key: object, text: object) -> str:
    if not isinstance(text, str):
        raise InputError(f"texts[{key!r}] is of type {type(text).__name__}; pass a string for each document.")
    if len(text) > DOCUMENT_CHARACTERS:
        raise InputError(
            f"texts[{key!r}] has {len(text):,} characters; the limit for a document is {DOCUMENT_CHARACTERS:,}."
        )
    return encodable(text)
