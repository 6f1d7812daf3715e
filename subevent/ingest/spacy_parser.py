"""spaCy as a parser: its trees, where a preposition heads its noun, turned into Universal Dependencies."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import spacy
from spacy.tokens import Doc
from spacy.util import compile_infix_regex
from thinc.api import NumpyOps
from threadpoolctl import ThreadpoolController

from subevent import assets, wordnet
from subevent.errors import AssetError
from subevent.ingest.entity_types import name_type
from subevent.ingest.plain_text import parse_as_written
from subevent.ingest.tokens import Parse

_BATCH = 64
_REMEMBERED_WORDS = 200_000
"""The tokeniser's own limit is reached within the first block."""
_DASH = r"(?<=\w)(?:--+|[–—~]+|-(?=[A-Z]))(?=\w)"
_UNIVERSAL_TAGS = {
    "NOUN": "NN NNS",
    "PROPN": "NNP NNPS",
    "VERB": "VB VBD VBG VBN VBP VBZ",
    "AUX": "MD",
    "ADJ": "JJ JJR JJS AFX",
    "ADV": "RB RBR RBS WRB",
    "ADP": "IN RP",
    "PART": "TO POS",
    "PRON": "PRP PRP$ WP WP$ EX WDT",
    "DET": "DT PDT",
    "NUM": "CD",
    "CCONJ": "CC",
    "INTJ": "UH",
    "SYM": "SYM $",
    "PUNCT": ". , : `` '' -LRB- -RRB- HYPH NFP",
}
_POS = {tag: pos for pos, tags in _UNIVERSAL_TAGS.items() for tag in tags.split()}
_DEPS = {
    "ROOT": "root",
    "dobj": "obj",
    "dative": "iobj",
    "nsubjpass": "nsubj:pass",
    "csubjpass": "csubj:pass",
    "auxpass": "aux:pass",
    "prt": "compound:prt",
    "neg": "advmod",
    "poss": "nmod:poss",
    "relcl": "acl:relcl",
    "npadvmod": "obl:unmarked",
    "nmod": "compound",
    "oprd": "xcomp",
    "acomp": "xcomp",
    "attr": "xcomp",
}
_CLITICS = {"n't": "not", "'re": "be", "'m": "be", "'ve": "have", "'ll": "will", "wo": "will", "ca": "can"}


class SpacyParser:
    def __init__(self, name: str) -> None:
        folder = assets.spacy_model(name) if name.startswith("en_core_web_") else Path(name).expanduser()
        try:
            # Lemmas and universal tags follow from the fine tags at a fraction of these components' cost.
            self._nlp = spacy.load(folder, exclude=["attribute_ruler", "lemmatizer", "senter"])
        except OSError as error:
            raise AssetError(
                f"Cannot load the parser {name!r}; name en_core_web_sm, _md or _lg, a spaCy folder, or stanza."
            ) from error
        # "go-around" and "near-collision" stay whole: their parts, tagged one by one, are other events.
        infixes = [infix for infix in self._nlp.Defaults.infixes or () if "|--|" not in str(infix)]
        self._nlp.tokenizer.infix_finditer = compile_infix_regex([*infixes, _DASH]).finditer  # type: ignore[union-attr]
        self._nlp.tokenizer.max_cache_size = _REMEMBERED_WORDS  # type: ignore[union-attr]
        self._threads = ThreadpoolController().select(user_api="blas")
        ops = NumpyOps(use_blis=False)  # NumPy's BLAS runs these layers about twice as fast as thinc's own
        for component in self._nlp.pipe_names:
            for layer in self._nlp.get_pipe(component).model.walk():  # type: ignore[attr-defined]
                layer.ops = ops

    def parse(self, sentences: Sequence[str]) -> list[Parse]:
        return parse_as_written(
            sentences, lambda texts: self._parse(map(self._nlp.make_doc, texts), texts), self.parse_words
        )

    def parse_words(self, sentences: Sequence[Sequence[str]]) -> list[Parse]:
        docs = (Doc(self._nlp.vocab, words=list(words)) for words in sentences)
        return self._parse(docs, [" ".join(words) for words in sentences])

    def recognise_names(self, parses: Sequence[Parse]) -> None:
        docs = (Doc(self._nlp.vocab, words=parse.words) for parse in parses)
        for parse, doc in zip(parses, self._run(["ner"], docs), strict=True):
            parse.names = [name_type(token.ent_type_) for token in doc]

    def _run(self, components: list[str], docs: Iterable[Doc]) -> Iterator[Doc]:
        for component in components:
            docs = self._nlp.get_pipe(component).pipe(docs, batch_size=_BATCH)  # type: ignore[attr-defined]
        with self._threads.limit(limits=1):  # the products are too small for more, which then spin on a busy core
            yield from docs

    def _parse(self, docs: Iterable[Doc], texts: Sequence[str]) -> list[Parse]:
        parsed = self._run(["tok2vec", "tagger", "parser"], map(_as_one_sentence, docs))
        return [from_doc(doc, text) for doc, text in zip(parsed, texts, strict=True)]


def _as_one_sentence(doc: Doc) -> Doc:
    """Forbid the parser to start another sentence, which it does at abbreviations and stray capitals."""
    starts = np.full((len(doc), 1), -1, dtype="int64")
    starts[:1] = 1
    return doc.from_array(["SENT_START"], starts.astype("uint64"))  # type: ignore[arg-type]


def from_doc(doc: Doc, text: str) -> Parse:
    strings = doc.vocab.strings
    columns = doc.to_array(["ORTH", "TAG", "DEP", "IDX", "HEAD"]).reshape(-1, 5)
    words, tags, labels = ([strings[key] for key in column] for column in columns[:, :3].T.tolist())
    starts, offsets = columns[:, 3:].astype("int64").T.tolist()
    lemmas = list(map(_lemma, words, tags))
    pos = [
        "AUX" if tag[:2] == "VB" and (label in ("aux", "auxpass") or lemma == "be") else _POS.get(tag, "X")
        for tag, label, lemma in zip(tags, labels, lemmas, strict=True)
    ]
    heads = [i + offset if offset else -1 for i, offset in enumerate(offsets)]
    deps = [_DEPS.get(label, label) for label in labels]
    _promote_objects(heads, deps, labels, pos)
    return Parse(text, starts, words, lemmas, pos, heads, deps)


@lru_cache(maxsize=1 << 17)
def _lemma(word: str, tag: str) -> str:
    word = word.lower()
    if word in _CLITICS:
        return _CLITICS[word]
    if tag.startswith("VB"):
        first, hyphen, last = word.rpartition("-")
        verb = wordnet.verb_lemma(last, inflected=tag not in ("VB", "VBP"))
        return "be" if word == "'s" else first + hyphen + verb
    return wordnet.noun_lemma(word) if tag == "NNS" else word


def _promote_objects(heads: list[int], deps: list[str], labels: list[str], pos: list[str]) -> None:
    """Make each preposition a dependent of its object, innermost first, so that "out of town" keeps both words."""
    objects: dict[int, int] = {}
    for i, label in enumerate(labels):
        if label in ("pobj", "pcomp") or (label == "prep" and pos[heads[i]] == "ADP" and heads[i] == i - 1):
            objects.setdefault(heads[i], i)
    for preposition in sorted(objects, reverse=True):
        target = objects[preposition]
        if target in objects:
            if pos[target] == "ADP" or labels[target] == "prep":
                target = objects[preposition] = objects[target]
        elif pos[target] == "ADP":  # "because of": spaCy hangs both the second word and the noun on the first
            nouns = [i for i, head in enumerate(heads) if head == preposition and labels[i] == "pobj"]
            if not nouns:
                continue
            target = objects[preposition] = nouns[0]
        governor = heads[preposition]
        clause = pos[target] in ("VERB", "AUX")
        on_noun = governor >= 0 and pos[governor] in ("NOUN", "PROPN", "PRON", "NUM", "DET")
        if labels[preposition] in ("conj", "ROOT"):
            deps[target] = deps[preposition]
        elif labels[preposition] == "agent":
            deps[target] = "obl:agent"
        else:
            deps[target] = ("acl" if on_noun else "advcl") if clause else ("nmod" if on_noun else "obl")
        for i, head in enumerate(heads):
            if head == preposition:
                heads[i] = target
                if pos[i] == "ADP" and labels[i] == "pcomp":
                    deps[i] = "case"
        heads[target], heads[preposition] = governor, target
        deps[preposition] = "mark" if clause else "case"
