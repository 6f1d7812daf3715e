"""The public API. Each method imports its function when it is called, so that a command loads only what it uses."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from inspect import isfunction
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar, Unpack

from subevent.device import using_device
from subevent.selection import Conditions, Selection
from subevent.workspace import PathLike, Rows, Workspace

if TYPE_CHECKING:
    from subevent.api.outcome import Outcome
    from subevent.api.reviewing import Verdict
    from subevent.api.texts import Texts
    from subevent.ingest.file_names import Inputs
    from subevent.ingest.readers.records import ReadOptions
    from subevent.ingest.tokens import Parse
    from subevent.kg.connection import Connection
    from subevent.kg.lookup import Relatives
    from subevent.models.detector.records import Detection
    from subevent.models.embeddings.encoder import Encoder
    from subevent.settings import Settings

Class = TypeVar("Class", bound=type)


def _on_the_chosen_device(cls: Class) -> Class:
    """Make each public method run under its project's `device` setting."""

    def wrapped(method: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(method)
        def call(self: Project, *arguments: Any, **options: Any) -> Any:
            with using_device(self.settings.device):
                return method(self, *arguments, **options)

        return call

    for name, member in list(vars(cls).items()):
        if isfunction(member) and not name.startswith("_"):
            setattr(cls, name, wrapped(member))
    return cls


@_on_the_chosen_device
class Project:
    """A project folder and its graph. Methods are named after the commands; tables come back as lists of dicts."""

    def __init__(self, folder: PathLike | None = None, **settings: Any) -> None:
        """Open a project folder, which is created by the first command that writes.

        `settings` override `subevent.toml` and the environment: `preset="paper"`, `check={"threshold": 0.8}`.
        """
        self._workspace = Workspace(folder, **settings)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connection to the database. The local server keeps running."""
        self._workspace.database.close()

    @property
    def folder(self) -> Path:
        """The project folder, in full."""
        return self._workspace.folder

    @property
    def settings(self) -> Settings:
        """The settings in force."""
        return self._workspace.settings

    # Building

    def build(self, inputs: Inputs = (), options: ReadOptions | None = None, keep_models: bool = False) -> Outcome:
        """Ingest the inputs, then run every stage that is out of date. The rows are those of `status`.

        `keep_models` reuses the classifier and the encoder, so that vectors stay comparable from build to build.
        """
        from subevent.api import building

        return building.build(self._workspace, inputs, options, keep_models)

    def demo(self) -> Outcome:
        """Build on 300 news articles. A project that has other text is refused."""
        from subevent.api import building

        return building.demo(self._workspace)

    def ingest(self, inputs: Inputs = (), options: ReadOptions | None = None) -> Outcome:
        """Add files, folders, globs or `-` (standard input), and find their pattern hits.

        A file that was ingested before keeps its options, and replaces its documents only if it has changed.
        """
        from subevent.api import ingesting

        return ingesting.ingest(self._workspace, inputs, options)

    def extract(
        self, inputs: Inputs | None = None, options: ReadOptions | None = None, *, texts: Texts | None = None
    ) -> Outcome:
        """Return the pattern hits of some text, in the order of its sentences. The project is left as it is.

        `texts` gives the documents as strings, in place of files. A row's `document` is then a position or key in it.
        """
        from subevent.api import ingesting

        return ingesting.extract(self._workspace, inputs, options, texts)

    def nouns(self) -> Rows:
        """Return the event nouns and names that the corpus taught, and those that it nearly did, commonest first."""
        from subevent.api import ingesting

        return ingesting.nouns(self._workspace)

    def check(self, threshold: float | None = None) -> dict[str, Any]:
        """Score the candidates and publish the graph. Returns its counts.

        A `threshold` is saved in `subevent.toml`. Moving it repeats no scoring.
        """
        from subevent.api import building

        return building.check(self._workspace, threshold)

    def import_pairs(self, inputs: Inputs, kind: str = "candidates", encoding: str | None = None) -> Outcome:
        """Keep pairs as `candidates`, which wait for `check`, or publish them as `subevents`, `before` or `causes`."""
        from subevent.api import building

        return building.import_pairs(self._workspace, inputs, kind, encoding)

    def status(self) -> Rows:
        """Return each stage's `state` under the present settings (built, stale or missing), and what it holds."""
        from subevent.api import building

        return building.status(self._workspace)

    def remove(self, documents: Inputs, everything: bool = False) -> dict[str, Any]:
        """Erase documents by id, or ingested and imported files by path, with all their evidence.

        They stay out of later builds. A removal that would leave nothing is refused unless `everything` is set.
        """
        from subevent.api import removing

        return removing.remove(self._workspace, documents, everything)

    def undo_remove(self, documents: Inputs) -> dict[str, Any]:
        """Take back the removal of documents or files, and read them again. Returns how many `documents` came back."""
        from subevent.api import removing

        return removing.undo_remove(self._workspace, documents)

    def removed(self) -> Rows:
        """Return the documents and files that stay out because they were removed."""
        from subevent.api import removing

        return removing.removed(self._workspace)

    # Verdicts

    def review(
        self,
        verdicts: Iterable[Verdict] = (),
        files: Inputs = (),
        encoding: str | None = None,
        one_by_one: bool = False,
    ) -> Rows:
        """Keep verdicts, given as `(parent, child, True | False | None)` or in tables, and update the graph.

        A pair that no text states can be accepted too. If any verdict is at fault, none is kept, unless `one_by_one`
        has each stored as soon as it is given.
        """
        from subevent.api import reviewing

        return reviewing.review(self._workspace, verdicts, files, encoding, one_by_one)

    def reviewed(self) -> Rows:
        """Return every verdict that stands."""
        from subevent.api import reviewing

        return reviewing.reviewed(self._workspace)

    def to_review(self, limit: int = 50) -> Rows:
        """Return the unreviewed candidates whose confidence is nearest the threshold, each with a sentence."""
        from subevent.api import reviewing

        return reviewing.to_review(self._workspace, limit)

    def sample(self, output: PathLike, size: int = 100, exclude: Inputs = (), encoding: str | None = None) -> Rows:
        """Write `size` pairs of each source, and as many rejected ones, shuffled and with nothing to tell them apart.

        The pairs of the `exclude` files are left out. Returns how many were drawn from each source.
        """
        from subevent.api import sampling

        return sampling.sample(self._workspace, output, size, exclude, encoding)

    def sample_precision(self, files: Inputs, encoding: str | None = None) -> Rows:
        """Return precision by source, with 95% intervals, from one filled-in file for each labeller of a sample."""
        from subevent.api import sampling

        return sampling.sample_precision(self._workspace, files, encoding)

    # Reading the graph

    def summary(
        self,
        event: str | None = None,
        limit: int = 15,
        depth: int = 1,
        by: str | None = None,
        **conditions: Unpack[Conditions],
    ) -> Rows:
        """Return the best `limit` steps of an event, in their order. With no event, return the main events.

        `depth=2` follows each step by its own steps. `by` names a column, and gives a row for each step and value.
        The `conditions` choose documents: `where={"region": "north"}`, `since=2020`, `until="2021-06"`,
        `about="Katrina"`.
        """
        from subevent.api import summarising

        return summarising.summary(self._workspace, event, limit, depth, by, Selection(**conditions))

    def summary_documents(self, event: str, step: str, **conditions: Unpack[Conditions]) -> Rows:
        """Return the documents behind a step's count in `summary`, each with the sentence that shows it best."""
        from subevent.api import summarising

        return summarising.summary_documents(self._workspace, event, step, Selection(**conditions))

    def children(
        self, phrase: str, depth: int = 1, limit: int | None = None, predict: int = 0, **conditions: Unpack[Conditions]
    ) -> Rows:
        """Return the subevents of an event, best first, `depth` levels down and at most `limit` for an event.

        `predict` adds that many guesses from the embeddings, for any phrase. Their `source` is `prediction`, and they
        have a `score` in place of a confidence. The `conditions` are those of `summary`.
        """
        return self._relatives(phrase, "children", depth, limit, predict, Selection(**conditions))

    def parents(
        self, phrase: str, depth: int = 1, limit: int | None = None, predict: int = 0, **conditions: Unpack[Conditions]
    ) -> Rows:
        """Return the events that an event is part of. The arguments are those of `children`."""
        return self._relatives(phrase, "parents", depth, limit, predict, Selection(**conditions))

    def _relatives(
        self, phrase: str, direction: Relatives, depth: int, limit: int | None, predict: int, selection: Selection
    ) -> Rows:
        from subevent.api import exploring

        rows = exploring.relatives(self._workspace, phrase, direction, depth, limit, predict > 0, selection)
        if predict:
            from subevent.api import embeddings

            rows += embeddings.predicted_edges(self._workspace, phrase, direction, predict)
        return rows

    def explain(self, parent: str, child: str, limit: int | None = None) -> Rows:
        """Return the verdict on a pair and what it rests on, with a row for each `relation` and pair that is meant."""
        from subevent.api import explaining

        return explaining.explain(self._workspace, parent, child, limit)

    def query(self, cypher_or_name: str, parameters: Mapping[str, Any] | None = None, write: bool = False) -> Rows:
        """Run Cypher, or a library query with its defaults or the given parameters. Only `write` allows changes."""
        from subevent.api import exploring

        return exploring.query(self._workspace, cypher_or_name, parameters, write)

    def query_text(self, cypher_or_name: str) -> str:
        """Return a library query or other Cypher with the namespace's labels, to run in Browser or another client."""
        from subevent.api import exploring

        return exploring.query_text(self._workspace, cypher_or_name)

    def queries(self) -> Rows:
        """Return the library's queries: `name`, `parameters` with their defaults, and `description`."""
        from subevent.api import exploring

        return exploring.queries()

    def graph(self) -> Connection:
        """Return a connection to the complete graph. Its `address` lets another client connect."""
        return self._workspace.database.graph()

    def completions(self, prefix: str) -> list[str]:
        """Return the event names that start with `prefix`, for a shell to offer. It starts no server."""
        from subevent.api import exploring

        return exploring.completions(self._workspace, prefix)

    def groups(self, phrase: str | None = None, level: int | None = None) -> Rows:
        """Return parents grouped by the subevents that they share, in three nested levels from broad to fine.

        With `phrase`, only its groups. With `level`, the division at that level: there a group that was not divided
        further stands for itself.
        """
        from subevent.api import grouping

        return grouping.groups(self._workspace, phrase, level)

    def view(
        self,
        phrase: str | None = None,
        output: PathLike | None = None,
        limit: int | None = None,
        **conditions: Unpack[Conditions],
    ) -> Path:
        """Write an offline page of an event's summary and graph, or of the main events. Returns its path.

        `limit` is the most steps and children (15 and 25 by default), or main events. The `conditions` are those of
        `summary`.
        """
        from subevent.api import viewing

        return viewing.view(self._workspace, phrase, output, limit, Selection(**conditions))

    def export_pairs(self, output: PathLike, include_rejected: bool = False) -> int:
        """Write the subevent pairs as `.tsv`, `.csv`, `.jsonl`, `.parquet` or `.txt` (the published notation).

        Returns how many were written.
        """
        from subevent.api import exporting

        return exporting.export_pairs(self._workspace, output, include_rejected)

    def export_statements(self, output: PathLike, **conditions: Unpack[Conditions]) -> int:
        """Write every statement as `.tsv`, `.csv`, `.jsonl` or `.parquet`, once for each document that has it.

        The `conditions` are those of `summary`. Returns how many rows were written.
        """
        from subevent.api import exporting

        return exporting.export_statements(self._workspace, output, Selection(**conditions))

    def export_graph(self, output: PathLike) -> None:
        """Write the whole graph as a `.graphml` file or, given no extension, as a folder of CSV for `neo4j-admin`."""
        from subevent.api import exporting

        exporting.export_graph(self._workspace, output)

    # The contextual classifier

    def train_classifier(self) -> Rows:
        """Adapt the shipped classifier to the corpus and the verdicts. Returns its agreement with held-out labels.

        With `classifier.acquire`, as in the paper preset, train the paper's classifier instead if it is out of date.
        """
        from subevent.api import classifier

        return classifier.train_classifier(self._workspace)

    def acquire(self, model: PathLike | None = None, keep_model: bool = False) -> dict[str, Any]:
        """Add the candidates that the classifier accepts to the graph, training it first if it is out of date.

        `model` is another project or its classifier's folder, and is saved in `subevent.toml`. `keep_model` uses the
        stored classifier as it is. Returns the numbers of `rescored_pairs`, which a pattern states, and of
        `unstated_pairs`.
        """
        from subevent.api import classifier

        return classifier.acquire(self._workspace, model, keep_model)

    def evaluate_classifier(self, path: PathLike, dataset: str, systems: Sequence[str] = ()) -> Rows:
        """Return Table 1, on the intra-sentence pairs of `red` or `hieve`. No system sees a gold label.

        `shipped` needs no project, and has a row for pairs across sentences too.
        `checked` is the paper's classifier, trained on the project.
        `unchecked` is a second one, trained on every candidate seed and kept.
        `combined` weighs what `checked` makes of the context with what the scorer makes of the two phrases.
        """
        from subevent.api import classifier

        return classifier.evaluate_classifier(self._workspace, path, dataset, systems)

    def evaluate_coverage(self, path: PathLike, dataset: str, texts: PathLike | None = None) -> Rows:
        """Return the share of an event corpus's triggers, or of `conceptnet`'s subevent pairs, that the graph has.

        `texts` is TempEval-3, for the corpora that are only labels.
        """
        from subevent.api import classifier

        return classifier.evaluate_coverage(self._workspace, path, dataset, texts)

    # Embeddings

    def train_embeddings(self, keep_model: bool = False) -> Rows:
        """Train the encoder if it is out of date, and give a vector to each event that is on an accepted edge.

        Returns the held-out report, which is empty for a small graph. With `keep_model`, a stored encoder is not
        trained again: it only encodes the current events.
        """
        from subevent.api import embeddings

        return embeddings.train_embeddings(self._workspace, keep_model)

    def encoder(self) -> Encoder:
        """Return the project's encoder, as `subevent.load_encoder` gives an exported one."""
        from subevent.api import embeddings

        return embeddings.project_encoder(self._workspace)

    def similar(self, phrase: str, limit: int = 10) -> Rows:
        """Return the events nearest to any phrase, with their cosine `similarity`. A limit of 0 gives all."""
        from subevent.api import embeddings

        return embeddings.similar(self._workspace, phrase, limit)

    def predicted(self, phrase: str, direction: Relatives, limit: int = 10) -> Rows:
        """Return the likeliest `children` or `parents` that the corpus never paired with a phrase, with a `score`."""
        from subevent.api import embeddings

        return embeddings.predicted(self._workspace, phrase, direction, limit)

    def export_embeddings(self, output: PathLike, phrases: PathLike | Iterable[str] | None = None) -> int:
        """Write vectors in the format of `output`'s extension, or with none the folder that `load_encoder` opens.

        `phrases` is a list, or a file with one a line; by default the graph's events are written. Returns how many.
        """
        from subevent.api import embeddings

        return embeddings.export_embeddings(self._workspace, output, phrases)

    def export_map(self, output: PathLike, limit: int = 1500) -> int:
        """Draw the `limit` events with the most subevent edges, coloured by community. Returns how many it drew."""
        from subevent.api import embeddings

        return embeddings.export_map(self._workspace, output, limit)

    # Relations, discourse and event types

    def annotate(
        self, inputs: Inputs | None = None, options: ReadOptions | None = None, *, texts: Texts | None = None
    ) -> Outcome:
        """Return a row for each event, with its links, and its type if there is a detector.

        It needs no project, and leaves one as it is.
        `start` and `end` are character offsets in the document's text. `event` numbers a document's events from 1, and
        `parent` and each link's `target` are such numbers. `texts` is as for `extract`.
        """
        from subevent.api import annotating

        return annotating.annotate(self._workspace, inputs, options, texts)

    def train_relations(
        self,
        path: PathLike,
        dataset: str,
        *,
        relation: str | None = None,
        system: str | None = None,
        knowledge: PathLike | None = None,
        texts: PathLike | None = None,
        documents: int | None = None,
        **settings: Any,
    ) -> Rows:
        """Keep a model of each of the dataset's relations for `annotate`, in place of any earlier one of that relation.

        The system is `embeddings` if `knowledge` is given, else `base`.
        """
        from subevent.api import relations

        return relations.train_relations(
            self._workspace, path, dataset, relation, system, knowledge, texts, documents, **settings
        )

    def evaluate_relations(
        self,
        path: PathLike,
        dataset: str,
        *,
        relation: str | None = None,
        systems: Sequence[str] = (),
        knowledge: PathLike | None = None,
        predictions: PathLike | None = None,
        texts: PathLike | None = None,
        documents: int | None = None,
        train_documents: int | str | Sequence[int | str] = (),
        scope: str = "all",
        outputs: Sequence[PathLike] = (),
        **settings: Any,
    ) -> Rows:
        """Return Tables 2, 4 and 5: five-fold scores of each system in each scope, beside the paper's.

        With `predictions`, that file is scored as the system `predictions`, and only the named `systems` are run.
        `documents` takes a slice. Each of `outputs` gets the report as JSON or a plot. `settings` are of `[relations]`.
        `train_documents`, such as `[0, 5, "all"]`, gives a learning curve: the gold documents that a fold learns from.
        `scope` keeps only the `intra` or the `cross` pairs.
        """
        from subevent.api import relations

        return relations.evaluate_relations(
            self._workspace,
            path,
            dataset,
            relation,
            systems,
            knowledge,
            predictions,
            texts,
            documents,
            train_documents,
            scope,
            outputs,
            **settings,
        )

    def export_instances(
        self,
        path: PathLike,
        dataset: str,
        output: PathLike,
        *,
        relation: str | None = None,
        knowledge: PathLike | None = None,
        texts: PathLike | None = None,
        documents: int | None = None,
    ) -> int:
        """Write each pair with its offsets, label, fold and knowledge features. Returns how many."""
        from subevent.api import relations

        return relations.export_instances(self._workspace, path, dataset, output, relation, knowledge, texts, documents)

    def evaluate_discourse(
        self,
        path: PathLike,
        dataset: str = "gdtb",
        *,
        systems: Sequence[str] = (),
        knowledge: PathLike | None = None,
        train_share: float = 1.0,
        outputs: Sequence[PathLike] = (),
        **settings: Any,
    ) -> Rows:
        """Return Table 3: each system's macro and per-sense scores on the test part, beside the paper's.

        Each of `outputs` gets the report as JSON or a plot. `settings` are those of `[discourse]`.
        Each seed learns from its own draw of `train_share` of the training documents.
        """
        from subevent.api import discourse

        return discourse.evaluate_discourse(
            self._workspace, path, dataset, systems, knowledge, train_share, outputs, **settings
        )

    def train_detector(
        self,
        path: PathLike | None = None,
        dataset: str | None = None,
        dictionary: PathLike | None = None,
        split: PathLike | None = None,
    ) -> dict[str, Any]:
        """Train on an annotated corpus, expanded by a dictionary if one is given, and type the graph's events.

        A dictionary alone gives CAMEO classes. With no arguments, the last inputs are read again, with the review file.
        """
        from subevent.api import detection

        return detection.train_detector(self._workspace, path, dataset, dictionary, split)

    def evaluate_detection(
        self,
        path: PathLike,
        dataset: str,
        dictionary: PathLike | None = None,
        split: PathLike | None = None,
        review: PathLike | None = None,
        train_share: float = 1.0,
    ) -> Rows:
        """Train on a corpus's training part and score on its test part. It needs no project and writes nothing.

        The choice of new triggers is the automatic one, unless an edited `review` file is given.
        It learns from `train_share` of the training documents, which the seed draws.
        """
        from subevent.api import detection

        return detection.evaluate_detection(self._workspace, path, dataset, dictionary, split, review, train_share)

    def detect_types(self, parses: list[Parse]) -> list[list[Detection]] | None:
        """Return the typed triggers of each sentence, or None if the project has no detector."""
        from subevent.api import annotating

        return annotating.detect_types(self._workspace, parses)

    # The database

    def db_start(self) -> dict[str, Any]:
        """Start the local server, or check that the user's own answers. Returns `db_status`."""
        from subevent.api import database

        return database.db_start(self._workspace)

    def db_stop(self, everywhere: bool = False) -> list[str]:
        """Stop this project's local server, or those of all projects. Returns the folders of the stopped servers."""
        from subevent.api import database

        return database.db_stop(self._workspace, everywhere)

    def db_status(self) -> dict[str, Any]:
        """Return where the server is, without starting it."""
        from subevent.api import database

        return database.db_status(self._workspace)

    def db_browser(self) -> dict[str, Any]:
        """Serve Neo4j Browser from the local server, fetching it on first use. Returns `url` and how to sign in."""
        from subevent.api import database

        return database.db_browser(self._workspace)

    def db_style(self) -> str:
        """Return the style sheet for Neo4j Browser, with the namespace's labels."""
        from subevent.api import database

        return database.db_style(self._workspace)

    def db_graphs(self) -> Rows:
        """Return the database's graphs: `namespace`, `state`, `events`, `subevents`, and whether it is `yours`."""
        from subevent.api import database

        return database.db_graphs(self._workspace)

    def db_take_over(self) -> None:
        """Let this copy of a project folder overwrite the graph that another copy wrote, which is then refused."""
        from subevent.api import database

        database.db_take_over(self._workspace)

    def db_withdraw(self, force: bool = False) -> dict[str, int]:
        """Delete the graph from the database, and leave the folder alone. `force` allows another project's graph.

        Returns how many `nodes` and `edges` went, and how many nodes are `kept` because a user has added to them.
        """
        from subevent.api import database

        return database.db_withdraw(self._workspace, force)

    # The machine

    def doctor(self, fetch: bool = False) -> Rows:
        """Return the `item`, `state` and `detail` of Python, Java, the device, the cache, downloads and the database.

        `fetch` first downloads all that offline work needs. A failure is a row whose state is `problem`.
        """
        from subevent.api import doctor

        return doctor.doctor(self._workspace, fetch)
