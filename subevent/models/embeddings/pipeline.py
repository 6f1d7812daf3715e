"""From edges to an encoder folder: hold out, train, report, then fit on all edges."""

from pathlib import Path
from typing import Any

from subevent.models.embeddings import folder as stored
from subevent.models.embeddings.edges import Edges, Split, split
from subevent.models.embeddings.model import Ensemble
from subevent.models.embeddings.ranking import embedding_system, filtered_ranks
from subevent.models.embeddings.report import report
from subevent.models.embeddings.shipped import Start
from subevent.models.embeddings.training import fit
from subevent.models.embeddings.words import Tokens, kept_words, tokenise, word_centre
from subevent.phrase import Phrase
from subevent.settings.embeddings import EmbeddingSettings
from subevent.vectors import WordVectors

_FEWEST_TO_STOP_EARLY = 100
"""Validation edges; the MRR of fewer is mostly noise."""


def train(
    folder: Path,
    edges: Edges,
    vectors: WordVectors,
    settings: EmbeddingSettings,
    seed: int,
    workers: int = 1,
    start: Start | None = None,
    **details: Any,
) -> stored.Trained:
    """Write a model and its held-out one into a new folder. `details` go into the manifest, and name the `parser`.

    Without a `start`, the weights start at random.
    """
    folder.mkdir(parents=True)
    phrases = list(map(Phrase.split, edges.phrases))
    words = kept_words(vectors, phrases, settings.vocabulary, start.centre if start else word_centre(vectors, phrases))
    tokens = tokenise(phrases, words)
    rows, epochs = [], settings.epochs
    if parts := split(edges, settings.test_edges, seed):
        model, epochs = fit_held_out(parts, tokens, settings, seed, workers, start)
        stored.write_held_out(folder, parts, model.weights(), model.scorer())
        rows = report(embedding_system(model.vectors(), model.scorer()), edges, parts, vectors, seed)
    model, _ = fit(edges, tokens, settings.changed(epochs=epochs), seed, workers=workers, start=start)
    weights = model.weights()
    if settings.interaction == "transe" and len(phrases) > 2:
        # TransE's scores do not depend on the origin, but cosines do: put it in the middle of the events.
        weights["output.bias"] -= model.vectors().mean(axis=0)
    details |= {"report": rows, "epochs": epochs, "seed": seed, "settings": settings.model_dump()}
    trained = stored.Trained(weights, model.scorer(), words, details)
    stored.write_model(folder, trained)
    return trained


def fit_held_out(
    parts: Split, tokens: Tokens, settings: EmbeddingSettings, seed: int, workers: int, start: Start | None
) -> tuple[Ensemble, int]:
    """Fit the training part, and return the model with the number of epochs that the validation part chose."""
    visible = parts.train + parts.validation

    def validate(model: Ensemble) -> float:
        system = embedding_system(model.vectors(), model.scorer())
        return float((1 / filtered_ranks(system, parts.validation, visible, "parent")).mean())

    stops_early = len(parts.validation) >= _FEWEST_TO_STOP_EARLY
    return fit(parts.train, tokens, settings, seed, validate if stops_early else None, workers, start)
