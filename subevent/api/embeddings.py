"""Training and using event embeddings: similar events, predicted edges, and exports."""

import shutil
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from subevent import progress
from subevent.api.outputs import output_path
from subevent.errors import InputError, ProjectError
from subevent.files import replacing
from subevent.kg import ownership, vector_index
from subevent.kg.connection import Connection
from subevent.kg.hierarchy import EDGE_COLUMNS, NEAR_AND_FAR, subevent_edges
from subevent.kg.lookup import Relatives, find_events, require_events
from subevent.models.embeddings import export
from subevent.models.embeddings.encoder import Encoder, load_encoder
from subevent.models.embeddings.phrase_list import read_phrases
from subevent.phrase import Phrase
from subevent.stages.embeddings import EMBEDDINGS
from subevent.stages.encoder import ENCODER, encoder_folder, weights_stamp
from subevent.stages.pipeline import require_graph
from subevent.stages.runner import running
from subevent.stages.verdicts import verdicts_digest
from subevent.workspace import PathLike, Rows, Workspace

_MOST_ROWS = 1_000_000
_ENCODER_IS_ELSEWHERE = "its encoder is in the folder of the project that built it; pass that with --project."


def train_embeddings(workspace: Workspace, keep_model: bool) -> Rows:
    workspace.require_project()
    with running(workspace, keep_model) as runner:
        require_graph(runner)
        stored = ENCODER.last_result(workspace)
        trained = runner.update(ENCODER, force=stored is not None and stored.verdicts != verdicts_digest(workspace))
        runner.update(EMBEDDINGS)
        return trained.report


def project_encoder(workspace: Workspace) -> Encoder:
    workspace.require_project()
    if not encoder_folder(workspace).is_dir():
        raise ProjectError("This project has no embeddings yet; run `subevent train embeddings`.")
    return load_encoder(encoder_folder(workspace))


def similar(workspace: Workspace, phrase: str, limit: int) -> Rows:
    if not workspace.database.is_own(visited := workspace.database.graph()):
        return _similar_without_encoder(visited, phrase, _row_limit(limit))
    graph, encoder = _embedded_graph(workspace)
    vector = vector_index.stored_vector(graph, phrase)
    if vector is None:
        meant = encoder.phrase(phrase)
        phrase, vector = str(meant), encoder.encode([meant])[0].tolist()
    return vector_index.nearest(graph, phrase, vector, min(_row_limit(limit), len(encoder.events.phrases)))


def _similar_without_encoder(graph: ownership.WholeGraph, wording: str, limit: int) -> Rows:
    """Return the events nearest to one that has a vector in the graph."""
    phrases = require_events(graph, wording)
    for phrase in phrases:
        if vector := vector_index.stored_vector(graph, phrase):
            if phrase != wording:
                progress.log.info("Taking %r as %r.", wording, phrase)
            return vector_index.nearest(graph, phrase, vector, min(limit, vector_index.event_count(graph)))
    raise ProjectError(f"The graph has no vector for {phrases[0]!r}, and {_ENCODER_IS_ELSEWHERE}")


def predicted_edges(workspace: Workspace, wording: str, direction: Relatives, count: int) -> Rows:
    """Return guesses for a phrase as it was worded, other than what the phrases that it gathers already have."""
    graph, (near, far) = workspace.database.graph(), NEAR_AND_FAR[direction]
    if not workspace.database.is_own(graph):
        raise ProjectError(f"Predictions are not in the graph, and {_ENCODER_IS_ELSEWHERE}")
    known = {edge[far] for edge in subevent_edges(graph, find_events(graph, wording, direction), direction)}
    meant = str(project_encoder(workspace).phrase(wording))
    guesses = [
        each for each in predicted(workspace, meant, direction, count + len(known)) if each["phrase"] not in known
    ]
    blank = dict.fromkeys(EDGE_COLUMNS) | {near: meant, "source": "prediction", "level": 1}
    return [blank | {far: guess["phrase"], "score": guess["score"]} for guess in guesses[:count]]


def predicted(workspace: Workspace, phrase: str, direction: Relatives, limit: int) -> Rows:
    if direction not in ("children", "parents"):
        raise InputError(f"The direction cannot be {direction!r}; pass 'children' or 'parents'.")
    (graph, encoder), limit = _embedded_graph(workspace), _row_limit(limit)
    meant, events = encoder.phrase(phrase), encoder.events
    ends = encoder.encode([meant]), events.vectors
    scores = encoder.trained.scorer(*(ends if direction == "children" else ends[::-1])).ravel()
    known = {str(meant), *vector_index.paired(graph, str(meant))}
    best = [i for i in (-scores).argsort(kind="stable").tolist() if events.phrases[i] not in known][:limit]
    return [{"phrase": events.phrases[i], "score": round(float(scores[i]), 3)} for i in best]


def export_embeddings(workspace: Workspace, output: PathLike, phrases: PathLike | Iterable[str] | None) -> int:
    path = output_path(workspace, output)
    is_folder = path.is_dir() or not path.suffix
    if not is_folder and path.suffix.lower() not in export.SUFFIXES:
        raise InputError(f"Cannot write {output}; name a folder, or a file ending in {', '.join(export.SUFFIXES)}.")
    if is_folder and phrases is not None:
        raise InputError("An encoder folder serves any phrase; for a list of phrases, name a file such as x.txt.")
    listing = Path(phrases).expanduser() if isinstance(phrases, str | Path) else None
    for file in (output_path(workspace, each) for each in export.written_files(path)):
        if listing and listing.exists() and file.exists() and file.samefile(listing):
            raise InputError(f"{file} is an input of this export; choose another name.")
    export.require_replaceable(path)
    encoder = _current_encoder(workspace)
    names, vectors = encoder.events.phrases, encoder.events.vectors
    if phrases is not None:
        names = read_phrases(listing) if listing else [" ".join(text.split()) for text in phrases]  # type: ignore[union-attr]
        vectors = encoder.encode(names)
    if is_folder:
        with replacing(path) as scratch:
            shutil.copytree(encoder_folder(workspace), scratch)
    else:
        export.write_vectors(path, names, vectors)
    progress.log.info("Wrote %s vectors of length %d to %s.", f"{len(names):,}", encoder.size, output)
    return len(names)


def export_map(workspace: Workspace, output: PathLike, limit: int) -> int:
    from subevent.models.embeddings import picture  # its libraries take seconds to import

    path = output_path(workspace, output)
    if path.suffix.lower() not in picture.SUFFIXES or path.is_dir():
        raise InputError(f"Cannot write {output}; name a file that ends in {', '.join(picture.SUFFIXES)}.")
    events = _current_encoder(workspace).events
    edges = np.bincount(np.ravel(events.pairs), minlength=len(events.phrases))
    shown = (-edges).argsort(kind="stable")[: min(_row_limit(limit), np.count_nonzero(edges))]
    if len(shown) < picture.FEWEST_EVENTS:
        raise InputError(f"A map needs at least {picture.FEWEST_EVENTS} events, and this one has {len(shown)}.")
    phrases = [events.phrases[i] for i in shown]
    communities = vector_index.communities(workspace.database.graph(), phrases)
    with progress.task("Drawing the map"), replacing(path) as scratch:
        points = picture.positions(events.vectors[shown], workspace.settings.seed)
        names = [Phrase.split(phrase).name for phrase in phrases]
        picture.draw(scratch, names, points, edges[shown].tolist(), [communities.get(p, []) for p in phrases])
    progress.log.info("Drew %s events in %s.", f"{len(shown):,}", output)
    return len(shown)


def _embedded_graph(workspace: Workspace) -> tuple[Connection, Encoder]:
    """Return the graph and the encoder, unless the graph's vectors are not that encoder's."""
    encoder, database = _current_encoder(workspace), workspace.database
    graph = database.graph()
    graph.require_written({EMBEDDINGS.name})
    is_written = graph.project.get(f"stage_{EMBEDDINGS.name}")
    if not is_written or graph.project.get("vectors_model") != weights_stamp(encoder.trained):
        raise ProjectError("The graph's embeddings are missing or out of date; run `subevent train embeddings`.")
    return graph, encoder


def _current_encoder(workspace: Workspace) -> Encoder:
    encoder = project_encoder(workspace)
    if encoder.trained.details["fingerprint"] != ENCODER.fingerprints(workspace)[1]:
        progress.log.warning(
            "The embeddings were trained on other edges or settings; `subevent train embeddings` updates them."
        )
    return encoder


def _row_limit(limit: int | None) -> int:
    if (limit or 0) < 0:
        raise InputError("The limit cannot be negative; 0 shows all.")
    return limit or _MOST_ROWS
