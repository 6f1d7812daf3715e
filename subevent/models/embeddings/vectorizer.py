"""A trained encoder as a scikit-learn transformer."""

import os
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from subevent.errors import InputError
from subevent.models.embeddings.encoder import load_encoder
from subevent.vectors import Matrix


class PhraseVectorizer(TransformerMixin, BaseEstimator):
    """Turns event phrases into vectors with the shipped encoder, or that in a folder. Fitting only loads it.

    A sample is a phrase, or a row of phrases such as a parent and a child, whose vectors are then put side by side.
    """

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        self.folder = folder

    def fit(self, X: Any, y: Any = None) -> Self:
        self.n_features_in_ = _table(X).shape[1]
        self.encoder_ = load_encoder(self.folder)
        return self

    def transform(self, X: Any) -> Matrix:
        check_is_fitted(self)
        table, columns = _table(X), self.n_features_in_
        if table.shape[1] != columns:
            raise InputError(f"These samples have {table.shape[1]} phrases each, and those of `fit` had {columns}.")
        return self.encoder_.encode(table.ravel()).reshape(len(table), columns * self.encoder_.size)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        columns = [f"x{i}" for i in range(self.n_features_in_)] if input_features is None else input_features
        return np.array([f"{column}_{i}" for column in columns for i in range(self.encoder_.size)], dtype=object)


def _table(samples: Any) -> NDArray[np.object_]:
    table = np.asarray(samples, dtype=object)
    if table.ndim not in (1, 2):
        raise InputError("Pass a list of event phrases, or a table with a phrase in each cell.")
    return table[:, None] if table.ndim == 1 else table
