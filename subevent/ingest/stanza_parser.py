"""Stanza (Qi et al., 2020) as a parser, as the paper preset asks. Its trees are Universal Dependencies already."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from subevent import assets
from subevent.assets import transfer
from subevent.device import current_device
from subevent.errors import AssetError
from subevent.ingest.entity_types import name_type
from subevent.ingest.plain_text import parse_as_written
from subevent.ingest.readers.universal import align, universal_relation
from subevent.ingest.tokens import Parse

_PROCESSORS = "tokenize,mwt,pos,lemma,depparse,ner"
_WAY_OUT = 'or set ingest.parser = "en_core_web_sm" to parse with spaCy'


def cache_name() -> str:
    return f"stanza-en-{_library().__resources_version__}"


def _library() -> Any:
    try:
        import stanza
    except ImportError as error:
        raise AssetError(f"Stanza is not installed; install subevent with its `stanza` extra, {_WAY_OUT}.") from error
    return stanza


class StanzaParser:
    def __init__(self) -> None:
        stanza = _library()

        def download(folder: Path) -> None:
            # Stanza asks for its list of models with no time limit. The models come through the hub's client.
            transfer.run_watched(lambda: stanza.resources.common.download_resources_json(str(folder)), folder)
            stanza.download("en", str(folder), package=None, processors=_PROCESSORS, verbose=False, download_json=False)

        try:
            folder = assets.cached(cache_name(), download)
            self._pipeline = stanza.Pipeline(
                "en",
                dir=str(folder),
                processors=_PROCESSORS,
                tokenize_no_ssplit=True,
                download_method=None,
                device=current_device(),
                verbose=False,
            )
        except Exception as error:  # Stanza passes on whatever its HTTP client, JSON reader and torch raise
            reason = str(error).strip().partition("\n")[0][:200] or type(error).__name__
            raise AssetError(
                f"Could not download or load Stanza's English models ({reason}); check the network, {_WAY_OUT}."
            ) from error

    def parse(self, sentences: Sequence[str]) -> list[Parse]:
        return parse_as_written(sentences, self._parse_texts, self.parse_words)

    def _parse_texts(self, sentences: Sequence[str]) -> list[Parse]:
        tokenised = self._pipeline.bulk_process(sentences, processors="tokenize")
        return self._parse([[word.text for word in each.iter_words()] for each in tokenised], sentences)

    def parse_words(self, sentences: Sequence[Sequence[str]]) -> list[Parse]:
        return self._parse(sentences, [" ".join(words) for words in sentences])

    def recognise_names(self, parses: Sequence[Parse]) -> None:
        for parse, sentence in zip(parses, self._run([parse.words for parse in parses], "ner"), strict=True):
            parse.names = _names(sentence) if sentence else []

    def _parse(self, sentences: Sequence[Sequence[str]], texts: Sequence[str]) -> list[Parse]:
        return [
            from_sentence(sentence, text) if sentence else Parse(text, [], [], [], [], [], [])
            for sentence, text in zip(self._run(sentences, "pos,lemma,depparse"), texts, strict=True)
        ]

    def _run(self, sentences: Sequence[Sequence[str]], processors: str) -> list[Any]:
        """A Stanza sentence for each list of words; None for an empty one, which Stanza cannot take."""
        document = as_document([words for words in sentences if words])
        done = iter(self._pipeline.process(document, processors=processors).sentences if document.sentences else [])
        return [next(done) if words else None for words in sentences]


def as_document(sentences: Sequence[Sequence[str]]) -> Any:
    """A `stanza.Document` of given tokens, with the offsets that its name recogniser needs."""
    import stanza

    tokens, start = list[list[dict[str, Any]]](), 0
    for words in sentences:
        tokens.append([])
        for number, word in enumerate(words, 1):
            tokens[-1].append({"id": (number,), "text": word, "start_char": start, "end_char": start + len(word)})
            start += len(word) + 1
    return stanza.Document(tokens, " ".join(word for words in sentences for word in words))


def from_sentence(sentence: Any, text: str | None = None) -> Parse:
    """A parsed `stanza.Sentence`. Its names count as recognised only if its tokens have entity tags."""
    words = [word.text for word in sentence.words]
    text = text or sentence.text or " ".join(words)
    return Parse(
        text,
        align(words, text),
        words,
        lemmas=[(word.lemma or word.text).lower() for word in sentence.words],
        pos=[word.upos or "X" for word in sentence.words],
        heads=[word.head - 1 for word in sentence.words],
        deps=[universal_relation(word.deprel or "dep") for word in sentence.words],
        names=_names(sentence) if any(token.ner for token in sentence.tokens) else None,
    )


def _names(sentence: Any) -> list[str]:
    """Stanza tags tokens, so the words of a contraction share their token's tag."""
    return [name_type(word.parent.ner or "") for word in sentence.words]
