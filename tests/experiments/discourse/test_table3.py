import numpy as np
import pytest

from subevent import Project
from subevent.errors import InputError
from subevent.experiments.discourse.readers import read_corpus
from subevent.experiments.discourse.table3 import DiscourseCorpus, Run, table
from subevent.models.discourse import training
from subevent.models.discourse.paragraphs import DiscourseDocument, Relation
from tests.relation_corpora import pipe_row, write_encoder, write_pdtb


def test_gdtb_counts(shared):
    documents = read_corpus(shared("relations/gdtb"), "gdtb")
    assert len(documents) == 263
    assert [list(row.values()) for row in DiscourseCorpus(documents).counts()] == [
        ["train", 139, 898, 1690, 620],
        ["dev", 33, 172, 271, 80],
        ["test", 22, 155, 308, 86],
    ]
    assert all(each.text[start - 1] == " " for each in documents for start in each.paragraph_starts[1:-1])


def test_pdtb_sections_second_senses_and_split_arguments(tmp_path):
    write_pdtb(tmp_path)
    rows = [
        {0: "Implicit", 11: "Temporal.Synchrony", 13: "Contingency.Cause", 22: "30..34", 32: "9..12;20..25"},
        {0: "EntRel", 22: "9..12", 32: "30..34"},
    ]
    pipe = tmp_path / "00" / "wsj_0001.pipe"
    pipe.write_bytes("".join(pipe_row(48, row) + "\r\n" for row in rows).encode())
    documents = read_corpus(tmp_path, "pdtb")
    assert [each.part for each in documents] == ["dev", *["train"] * 5, "test", "unused"]
    assert documents[0].relations == [Relation(True, (3, 1), ((9, 12), (20, 25)), ((30, 34),))]
    for row, message in (
        (pipe_row(34, {}), "34 columns"),
        (pipe_row(48, rows[0] | {22: "9000..9001"}), "not in the text"),
    ):
        pipe.write_text(row)
        with pytest.raises(InputError, match=message):
            read_corpus(tmp_path, "pdtb")


def test_scores_count_either_sense_as_right():
    relations = [
        Relation(True, senses, ((i, i + 1),), ((i + 1, i + 2),)) for i, senses in enumerate([(0, 1), (2,), (3,)])
    ]
    corpus = DiscourseCorpus(
        [DiscourseDocument(part, part, "abcd", [0], relations) for part in ("train", "dev", "test")]
    )
    macro, *senses = table(corpus, {"base": [Run(np.zeros(3), np.array([1, 2, 2]))]}, 0)
    assert [row["f1"] for row in senses] == [0, 100, 66.7, 0]
    assert (macro["f1"], macro["accuracy"], macro["paper"]) == (41.7, 66.7, 49.0)


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_each_system_learns_senses_that_can_be_learnt(tmp_path, preset):
    settings = {"hidden_size": 16, "epochs": 15, "seeds": 1, "learning_rate": 0.02}
    project = Project(tmp_path / "project", preset=preset, discourse=settings, ingest={"parser": "en_core_web_sm"})
    knowledge, plot = write_encoder(tmp_path / "encoder"), tmp_path / "plot.svg"
    rows = project.evaluate_discourse(write_pdtb(tmp_path / "pdtb"), "pdtb", knowledge=knowledge, outputs=[plot])
    macro = {row["system"]: row["f1"] for row in rows if row["sense"] == "macro"}
    assert macro == {"base": 100, "regulariser": 100, "links": 100}
    assert "<svg" in plot.read_text()


def test_a_share_of_the_training_documents_is_all_that_is_learnt_from(tmp_path, monkeypatch):
    sizes, fit = [], training.fit
    monkeypatch.setattr(training, "fit", lambda taught, *rest: sizes.append(len(taught)) or fit(taught, *rest))
    project, corpus = Project(tmp_path / "project", discourse={"epochs": 1, "seeds": 1}), write_pdtb(tmp_path / "pdtb")
    for share in (1, 0.4):
        macro, *_ = project.evaluate_discourse(corpus, "pdtb", systems=["base"], train_share=share)
    assert sizes[1] == 0.4 * sizes[0] and macro["paper"] is None
