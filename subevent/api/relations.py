"""Training and scoring models of subevent, temporal and causal relations between event mentions."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from subevent import progress
from subevent.api.experimenting import KNOWLEDGE_HINT, Experimenting
from subevent.api.workspace import PathLike, Rows
from subevent.errors import InputError, ProjectError
from subevent.files import replacing
from subevent.settings.relations import RelationSettings

if TYPE_CHECKING:
    from subevent.experiments.relations.cross_validation import Experiment
    from subevent.experiments.relations.task import Task
    from subevent.models.relations.preparing import Preparer

STAGE = "relations"
_SUMMARY = ("relation", "dataset", "system", "documents", "pairs")
KNOWLEDGE = "knowledge"
"""The folder, within a model's, for its copy of the encoder that it was trained with."""


class Relating(Experimenting):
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
        outputs: Sequence[PathLike] = (),
        **settings: Any,
    ) -> Rows:
        """Tables 2, 4 and 5: five-fold scores of each system in each scope, beside the paper's.

        With `predictions`, that file is scored as the system `predictions`, and only the named `systems` are run.
        `documents` takes a slice. Each of `outputs` gets the report as JSON or a plot. `settings` are of `[relations]`.
        """
        from subevent.experiments.relations import cross_validation, published
        from subevent.experiments.relations.exchange import read_predictions
        from subevent.experiments.reports import Report
        from subevent.models.relations.knowledge import SYSTEMS

        paths = self._report_paths(outputs, path, texts, knowledge, predictions)
        chosen, seed = self._relation_settings(**settings), self.settings.seed
        tasks = self._relation_tasks(path, dataset, relation, chosen, texts, documents)
        given = {} if predictions is None else read_predictions(Path(predictions).expanduser(), tasks)
        source = self._knowledge_source(knowledge) if systems or not given else None
        ours = self._runnable_systems(systems, SYSTEMS, source) if systems or not given else []
        seeds, name = range(seed, seed + chosen.seeds), tasks[0].dataset
        notes = [published.DIFFERENCES.get(name, f"The paper has no figures for {name}.")]
        notes += [f"Only the first {documents} documents were used."] if documents else []
        details = {"settings": chosen.model_dump(), "seeds": list(seeds), "knowledge": source and source.folder}
        report = Report(f"Event relations in {name}", [], [], notes, details | {"folds": []})
        for task in (task for task in tasks if not given or task.relation in given):
            report.counts.extend(_announced_counts(task))
            runs = {}
            for system in ours:
                experiment = cross_validation.Experiment(task, self._preparer(chosen), chosen, source)
                with self.writing():
                    runs[system] = experiment.cross_validate(system, seeds, self.folder / "derived" / STAGE / "folds")
            runs |= {"predictions": [given[task.relation]]} if given else {}
            report.rows.extend(cross_validation.table(task, runs, seed))
            report.details["folds"] += cross_validation.fold_scores(task, runs)
        return self._delivered(report, paths)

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
        from subevent.experiments.relations.cross_validation import Experiment
        from subevent.models.relations.knowledge import BASE, EMBEDDINGS, SYSTEMS

        chosen, system = self._relation_settings(**settings), system or (EMBEDDINGS if knowledge else BASE)
        source = None if system == BASE else self._knowledge_source(knowledge)
        self._runnable_systems([system], SYSTEMS, source)
        tasks = self._relation_tasks(path, dataset, relation, chosen, texts, documents, for_use=True)
        with self.writing():
            return [
                self._keep_model(Experiment(task, self._preparer(chosen), chosen, source), system) for task in tasks
            ]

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
        from subevent.experiments.relations import exchange

        target, chosen = self._experiment_output(output, path, texts, knowledge), self._relation_settings()
        exchange.require_writable(target)
        tasks, source = (
            self._relation_tasks(path, dataset, relation, chosen, texts, documents),
            self._knowledge_source(knowledge),
        )
        if source is None:
            progress.log.warning(
                "Writing no knowledge features, as there is no subevent knowledge; %s.", KNOWLEDGE_HINT
            )
        count = exchange.write_instances(tasks, self._preparer(chosen, cached=False), source, target)
        progress.log.info("Wrote %s instances to %s.", f"{count:,}", output)
        return count

    def _relation_folder(self, relation: str) -> Path:
        return self.folder / "models" / STAGE / relation

    def _keep_model(self, experiment: "Experiment", system: str) -> dict[str, Any]:
        from subevent.models.relations.knowledge import Source
        from subevent.models.relations.model import RelationModel, refuse_newer_model

        task, seed = experiment.task, self.settings.seed
        stage, folder = f"{STAGE}-{task.relation}", self._relation_folder(task.relation)
        refuse_newer_model(folder)
        wanted, record = experiment.fingerprint(system, seed), self.stage_record(stage)
        if record and record["fingerprint"] == wanted:
            try:
                RelationModel.load(folder)
                if experiment.knowledge:
                    Source(folder / KNOWLEDGE)
                progress.log.info("The %s model is up to date.", task.relation)
                return {name: record["summary"][name] for name in _SUMMARY}
            except (ProjectError, InputError):
                progress.log.warning("The %s model cannot be read, so it is trained again.", task.relation)
        model = experiment.fit(experiment.examples(system), task.split(None), system, seed)
        with replacing(folder) as scratch:
            model.save(scratch)
            if experiment.knowledge:
                experiment.knowledge.copy_to(scratch / KNOWLEDGE)
            self.forget_stage(stage)
        values = task.relation, task.dataset, system, len(task.documents), sum(map(len, task.instances))
        summary = dict(zip(_SUMMARY, values, strict=True))
        self.record_stage(stage, wanted, summary)
        return summary

    def _relation_settings(self, **changes: Any) -> RelationSettings:
        from subevent.models.relations.preparing import lasting_name

        chosen = self.settings.relations.changed(**changes)
        return chosen.changed(encoder=lasting_name(self.located(chosen.encoder)))

    def _preparer(self, settings: RelationSettings, cached: bool = True) -> "Preparer":
        from subevent.models.relations.preparing import Preparer

        cache = self.folder / "derived" / STAGE if cached else None
        return Preparer(settings.encoder, self.located(self.settings.ingest.parser), cache)

    def _relation_tasks(
        self,
        path: PathLike,
        dataset: str,
        relation: str | None,
        settings: RelationSettings,
        texts: PathLike | None,
        documents: int | None,
        for_use: bool = False,
    ) -> "list[Task]":
        from subevent.experiments.relations.task import read_tasks

        folder = None if texts is None else Path(texts).expanduser()
        return read_tasks(Path(path), dataset, relation, settings.authors_labels, folder, documents, for_use)


def _announced_counts(task: "Task") -> Rows:
    def beside(row: dict[str, Any], kind: str) -> str:
        paper = row[f"paper_{kind}"]
        return f"{row[kind]:,} {kind}" + ("" if paper is None else f" (the paper: {paper:,})")

    counts = task.counts()
    for row in counts:
        progress.log.info(
            "%s, %s: %s, %s.", task.relation, row["scope"], beside(row, "positives"), beside(row, "negatives")
        )
    return counts
