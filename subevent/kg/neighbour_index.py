"""The nearest rows of a matrix that is too large to compare every pair of, from a Faiss index."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import faiss
import numpy as np
from numpy.typing import NDArray

from subevent import progress
from subevent.vectors import Matrix

_SEARCHED_CELLS = 32
_TRAINING_ROWS_PER_CELL = 40
_BATCH_SIZE = 8_192


def likely_neighbours(rows: Matrix, count: int, workers: int) -> Iterator[NDArray[np.int64]]:
    """Yield, for each batch of rows in turn, `count` rows with a large dot product for each. They are padded with -1.

    The rows are clustered into cells and compressed, and each is compared with those of the cells nearest to it. Every
    call to Faiss has one thread and a fixed batch, so the result does not depend on the number of workers.
    """
    batches = [rows[start : start + _BATCH_SIZE] for start in range(0, len(rows), _BATCH_SIZE)]
    with ThreadPoolExecutor(workers, initializer=faiss.omp_set_num_threads, initargs=(1,)) as threads:
        index = threads.submit(_trained_index, rows).result()
        for batch in progress.track(batches, "Indexing phrases"):
            threads.submit(index.add, batch).result()
        found = threads.map(lambda batch: np.asarray(index.search(batch, count)[1]), batches)
        yield from progress.track(found, "Comparing phrases", len(batches))


def _trained_index(rows: Matrix) -> faiss.Index:
    size, width = rows.shape
    cells, codes = int(2 * size**0.5), width if width % 2 else width // 2
    index = faiss.index_factory(width, f"IVF{cells},PQ{codes}x4fsr", faiss.METRIC_INNER_PRODUCT)
    faiss.extract_index_ivf(index).nprobe = _SEARCHED_CELLS
    index.train(rows[:: max(1, size // (cells * _TRAINING_ROWS_PER_CELL))])
    return index
