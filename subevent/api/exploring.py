"""Reading the graph: an event's relatives, the reasons for an edge, and queries."""

from collections.abc import Mapping
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

from subevent import progress
from subevent.api.embeddings import Embedding
from subevent.api.exporting import Exporting
from subevent.api.viewing import Viewing
from subevent.api.workspace import Rows
from subevent.errors import InputError

if TYPE_CHECKING:
    from subevent.kg.lookup import Relatives


class Exploring(Exporting, Viewing, Embedding):
    def children(self, phrase: str, depth: int = 1, limit: int | None = None, predict: int = 0) -> Rows:
        """The subevents of an event, best first, `depth` levels down and at most `limit` for an event.

        `predict` adds that many guesses from the embeddings, for any phrase. Their `source` is `prediction`, and they
        have a `score` in place of a confidence.
        """
        return self._relatives(phrase, "children", depth, limit, predict)

    def parents(self, phrase: str, depth: int = 1, limit: int | None = None, predict: int = 0) -> Rows:
        """The events that an event is part of. The arguments are those of `children`."""
        return self._relatives(phrase, "parents", depth, limit, predict)

    def _relatives(self, phrase: str, relatives: "Relatives", depth: int, limit: int | None, predict: int) -> Rows:
        from subevent.kg.hierarchy import walk
        from subevent.kg.lookup import find_events, require_events

        if depth < 1 or (limit or 0) < 0:
            raise InputError("The depth must be at least 1, and the limit cannot be negative.")
        graph = self.graph()
        phrases = (find_events if predict else require_events)(graph, phrase, relatives)
        rows, omitted = walk(graph, phrases, relatives, depth, limit or None)
        if not rows:
            progress.log.info("The graph has no accepted %s of %r.", relatives, phrase)
        _note_omitted(omitted)
        return rows + self._predictions(phrase, phrases, relatives, predict) if predict else rows

    def _predictions(self, wording: str, phrases: list[str], relatives: "Relatives", count: int) -> Rows:
        """Guesses for the phrase as it was worded, other than what the phrases that it gathers already have."""
        from subevent.kg.hierarchy import EDGE_COLUMNS, ENDS, subevent_edges

        near, far = ENDS[relatives]
        known = {edge[far] for edge in subevent_edges(self.graph(), phrases, relatives)}
        meant = str(self.encoder().phrase(wording))
        guesses = [each for each in self.predicted(meant, relatives, count + len(known)) if each["phrase"] not in known]
        blank = dict.fromkeys(EDGE_COLUMNS) | {near: meant, "source": "prediction", "level": 1}
        return [blank | {far: guess["phrase"], "score": guess["score"]} for guess in guesses[:count]]

    def explain(self, parent: str, child: str, limit: int | None = None) -> Rows:
        """The verdict on a pair and what it rests on. Wording that means several pairs gives a row each, best first."""
        from subevent.kg.explanations import judged_pairs, with_sentences
        from subevent.kg.lookup import every_meaning

        graph = self.graph()
        parents, children = every_meaning(graph, parent), every_meaning(graph, child)
        pairs = judged_pairs(graph, parents, children, rejected=True)
        if not pairs:
            reverse = judged_pairs(graph, children, parents, rejected=True)
            advice = "it has them the other way round" if reverse else "`subevent children` shows those that it has"
            raise InputError(f"The graph has no pair with the parent {parent!r} and the child {child!r}; {advice}.")
        shown = pairs[: limit if limit and limit > 0 else None]
        _note_omitted(len(pairs) - len(shown))
        return with_sentences(graph, shown)

    def query(self, cypher_or_name: str, parameters: Mapping[str, Any] | None = None, write: bool = False) -> Rows:
        """Run Cypher, or a library query with its defaults or the given parameters. Only `write` allows changes."""
        from subevent.kg.queries import bound_parameters, library_query, run_query

        named = library_query(cypher_or_name)
        graph = self.graph()
        values = bound_parameters(graph, named, parameters or {}) if named else parameters or {}
        with self.writing() if write else nullcontext():
            return run_query(graph, named.statement if named else cypher_or_name, values, write)

    def completions(self, prefix: str) -> list[str]:
        """Event names for a shell to offer. It starts no server."""
        from subevent.kg.connection import Address
        from subevent.kg.lookup import completions

        return completions(self.graph(), prefix) if Address.from_environment() or self.server.running() else []

    def queries(self) -> Rows:
        """The library's queries: `name`, `parameters` with their defaults, and `description`."""
        from subevent.cypher import library

        found = map(library.load, library.names())
        return [{"name": each.name, "parameters": each.defaults, "description": each.summary} for each in found]


def _note_omitted(count: int) -> None:
    if count:
        progress.log.info("Leaving out %s more; --limit 0 shows all.", f"{count:,}")
