"""Short ways from a sentence to its parse and its hits."""

from subevent.ingest import lexicon
from subevent.ingest.parser import load_parser
from subevent.ingest.patterns import Patterns


def parsed(*sentences):
    parses = load_parser().parse(sentences)
    load_parser().recognise_names(parses)
    return parses


def whole_hits(sentence, refined=True, dropped=None, **nouns):
    return Patterns(lexicon.event_nouns(**nouns, refined=refined)).hits(parsed(sentence)[0], dropped)


def hits(sentence, refined=True, dropped=None, **nouns):
    found = whole_hits(sentence, refined, dropped, **nouns)
    return {(hit.relation, hit.pattern, str(hit.source.phrase), str(hit.target.phrase)) for hit in found}


def pairs(sentence, **nouns):
    return {hit[2:] for hit in hits(sentence, **nouns)}
