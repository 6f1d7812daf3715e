"""Getting text and pairs into the project folder. None of this needs the database."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from subevent import progress
from subevent.api.workspace import PathLike, Rows, Workspace
from subevent.errors import InputError
from subevent.files import discard, file_fingerprint, fingerprint
from subevent.ingest.cluster import require_reachable
from subevent.ingest.readers.records import ReadOptions, Report, Skipped

if TYPE_CHECKING:
    import polars as pl

    from subevent.ingest.corpus import Corpus
    from subevent.ingest.imports import Imports
    from subevent.ingest.shards import Shards
    from subevent.settings.graph import IngestSettings

Inputs = PathLike | Sequence[PathLike]

HIT_COLUMNS = ("relation", "source", "target", "pattern", "sentence")
DEMO_PLACE = ("gensim", "test", "test_data", "lee_background.cor")
DEMO_NAME = "gensim:lee_background.cor"
"""The demo's articles have one name, wherever gensim is installed."""
_COUNTS = ("documents", "sentences", "subevent_pairs", "before_pairs", "causes_pairs")


@dataclass
class Outcome:
    """What a command that reads files did."""

    rows: Rows
    skipped: list[Skipped] = field(default_factory=list)
    """The bad records that were passed over, each with its file, line and reason."""


def listed(inputs: Inputs) -> list[PathLike]:
    return list(inputs) if isinstance(inputs, Sequence) and not isinstance(inputs, str) else [inputs]


class Ingesting(Workspace):
    def ingest(self, inputs: Inputs = (), options: ReadOptions | None = None) -> Outcome:
        """Add files, folders, globs or `-` (standard input), and find their pattern hits.

        A file that was ingested before is skipped if it is unchanged, and replaces its documents if not.
        """
        report = Report()
        if self.settings.ray:
            require_reachable(self.settings.ray)
        with self._named_files(inputs) as files, self.writing():
            self._add(self.corpus(), files, options, report)
            self._note_vanished(inputs)
            return Outcome([self._mine()], report.skipped)

    def extract(self, inputs: Inputs, options: ReadOptions | None = None) -> Outcome:
        """The pattern hits of some text, in the order of its sentences. The project is left as it is."""
        import polars as pl

        from subevent.ingest import mining
        from subevent.ingest.corpus import Corpus
        from subevent.ingest.shards import Shards

        report = Report()
        with self._named_files(inputs) as files, tempfile.TemporaryDirectory() as scratch:
            corpus = Corpus(Path(scratch))
            self._add(corpus, files, options, report)
            with Shards(self.settings.workers) as shards:
                hits, _ = mining.find_hits(corpus, mining.learn_rules(corpus, self.ingest_settings, shards), shards)
            texts = corpus.sentences().with_row_index().rename({"id": "sentence"})
            table = hits.join(texts, on="sentence").sort("index", "spans").with_columns(sentence=pl.col("text"))
            return Outcome(table.select(HIT_COLUMNS).collect().to_dicts(), report.skipped)

    def corpus(self) -> "Corpus":
        from subevent.ingest.corpus import Corpus

        return Corpus(self.folder / "corpus")

    def imports(self) -> "Imports":
        from subevent.ingest.imports import Imports

        return Imports(self.folder / "imports")

    def shards(self) -> "Shards":
        from subevent.ingest.shards import Shards

        return Shards(self.settings.workers, self.settings.ray)

    @property
    def ingest_settings(self) -> "IngestSettings":
        return self.settings.ingest.changed(parser=self.located(self.settings.ingest.parser))

    def ingest_fingerprint(self) -> str:
        from subevent.ingest.mining import rules_fingerprint

        return fingerprint(self.corpus().fingerprint, rules_fingerprint(self.ingest_settings))

    def mined_pairs(self, relation: str) -> "pl.DataFrame":
        """The pairs that the patterns found for `subevent`, `before` or `causes`: see `ingest.pairs.gather`."""
        import polars as pl

        pairs = pl.scan_parquet(self.folder / "derived" / "pairs.parquet", glob=False)
        return pairs.filter(pl.col("relation") == relation).collect()

    def _mine_if_behind(self) -> None:
        """Catch up with the documents. Hits that were found under other settings are good enough for a later stage."""
        record = self.stage_record("ingest")
        if record is None or record["summary"]["corpus"] != self.corpus().fingerprint:
            self._mine()

    def _mine(self) -> dict[str, Any]:
        from subevent.ingest import mining, pairs
        from subevent.ingest.blocks import write_table

        corpus, wanted = self.corpus(), self.ingest_fingerprint()
        corpus.tidy()
        record = self.stage_record("ingest")
        if record and record["fingerprint"] == wanted:
            return {name: record["summary"]["counts"][name] for name in _COUNTS}
        discard(self.folder / "derived" / "classifier")  # an interrupted training keeps sentences of the earlier corpus
        with self.shards() as shards:
            rules = mining.learn_rules(corpus, self.ingest_settings, shards)
            hits, dropped = mining.find_hits(corpus, rules, shards)
        table = pairs.gather(hits)
        self.forget_stage("ingest")
        write_table(table, self.folder / "derived" / "pairs.parquet")
        write_table(pairs.mentions(hits), self.folder / "derived" / "mentions.parquet")
        counts = {
            "documents": sum(source["documents"] for source in corpus.sources.values()),
            "sentences": corpus.sentences().select("id").count().collect().item(),
            **{f"{name}_pairs": int((table["relation"] == name).sum()) for name in ("subevent", "before", "causes")},
        }
        details = {"corpus": corpus.fingerprint, "dropped": dropped, "learnt_nouns": rules.learnt_nouns}
        self.record_stage("ingest", wanted, {"counts": counts, "settings": rules.settings.model_dump(), **details})
        return counts

    def _add(self, corpus: "Corpus", files: dict[str, Path], options: ReadOptions | None, report: Report) -> None:
        from subevent.ingest.lexicon import wordnet_event_nouns
        from subevent.ingest.sources import add_files

        if files:
            wordnet_event_nouns()  # a download that fails must do so before anything is stored
            add_files(corpus, files, options or ReadOptions(), report, self.ingest_settings.parser)
        for reason, count in sorted(report.dropped.items()):
            progress.log.info("Left out %s: %s.", f"{count:,}", reason)

    def _note_vanished(self, inputs: Inputs) -> None:
        """A file that leaves a folder may only have been archived, so its documents stay until they are removed."""
        from subevent.ingest.sources import vanished_files

        folders = [Path(each).resolve() for each in listed(inputs) if Path(each).is_dir()]
        if gone := vanished_files(self.corpus(), folders):
            progress.log.info(
                "Kept the documents of files that have gone (%s, such as %s); `subevent remove` retracts them.",
                f"{len(gone):,}",
                gone[0],
            )

    @contextmanager
    def _named_files(self, inputs: Inputs) -> Iterator[dict[str, Path]]:
        """The files that the inputs stand for, by the name under which the project knows them."""
        from subevent.ingest.readers.inputs import find_inputs, is_stream, spooled_stdin

        streams = [each for each in dict.fromkeys(map(str, listed(inputs))) if is_stream(each)]
        paths = [each for each in listed(inputs) if str(each) not in streams]
        files = self._source_names(find_inputs(paths, exclude=self.folder) if paths else [])
        with ExitStack() as stack:
            for stream in streams:
                copy = stack.enter_context(spooled_stdin(stream))
                files[f"stdin-{file_fingerprint(copy)[:12]}"] = copy
            yield files

    def _source_names(self, paths: Sequence[Path]) -> dict[str, Path]:
        from subevent.ingest.sources import source_names

        names = source_names(self.corpus(), paths, self.folder.parent)
        return {DEMO_NAME if path.parts[-4:] == DEMO_PLACE else name: path for name, path in names.items()}

    def _store_pairs(self, inputs: Inputs, kind: str, encoding: str | None) -> Outcome:
        from subevent.ingest.imports import KINDS
        from subevent.ingest.readers.pairs import read_pairs

        if kind not in KINDS:
            raise InputError(f"Pairs cannot be imported as {kind!r}; choose one of {', '.join(KINDS)}.")
        report = Report()
        with self._named_files(inputs) as files:
            read = {name: read_pairs(path, report, encoding) for name, path in files.items()}
            self.imports().add(read, kind)
        return Outcome(
            [{"file": name, "as": kind, "pairs": len(table)} for name, table in read.items()], report.skipped
        )
