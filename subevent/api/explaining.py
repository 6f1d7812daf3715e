"""The reasons for an edge, or for a pair's rejection."""

from subevent import progress
from subevent.errors import InputError
from subevent.kg.explanations import judged_pairs, related_pairs, with_sentences
from subevent.kg.lookup import every_meaning
from subevent.workspace import Rows, Workspace


def explain(workspace: Workspace, parent: str, child: str, limit: int | None) -> Rows:
    graph = workspace.database.graph()
    parents, children = every_meaning(graph, parent), every_meaning(graph, child)
    pairs = [pair | {"relation": "subevent"} for pair in judged_pairs(graph, parents, children, rejected=True)]
    pairs += related_pairs(graph, parents, children)
    if not pairs:
        reverse = judged_pairs(graph, children, parents, rejected=True) or related_pairs(graph, children, parents)
        advice = "it has them the other way round" if reverse else "`subevent children` shows those that it has"
        raise InputError(f"The graph has no pair with the parent {parent!r} and the child {child!r}; {advice}.")
    pairs.sort(key=lambda pair: ((pair["parent"], pair["child"]) != (parents[0], children[0]), not pair["accepted"]))
    shown = with_sentences(graph, pairs[: limit if limit and limit > 0 else None])
    if omitted := len(pairs) - len(shown):
        progress.log.info("Leaving out %s more; --limit 0 shows all.", f"{omitted:,}")
    rejected = [pair for pair in shown if not pair["accepted"]]
    if rejected and workspace.database.is_own(graph):
        from subevent.api.rejected_evidence import add_sentences  # Polars takes as long to load as all the rest

        add_sentences(workspace, rejected)
    return shown
