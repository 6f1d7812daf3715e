import pytest

from subevent.errors import InputError
from subevent.experiments.detection.datasets import DetectionDataset
from subevent.experiments.draws import drawn_share
from tests.detection_corpus import corpus, sentence


def test_a_draw_has_its_share_in_order_and_follows_its_seed():
    documents = list(range(50))
    drawn = drawn_share(documents, 0.1, 1)
    assert len(set(drawn)) == 5 and drawn == sorted(drawn) == drawn_share(documents, 0.1, 1)
    assert drawn != drawn_share(documents, 0.1, 2)
    assert drawn_share(documents, 1, 1) == documents and len(drawn_share(documents, 0.001, 1)) == 1


@pytest.mark.parametrize("share", [0, -1, 10, float("nan")])
def test_what_is_no_share_is_refused(share):
    with pytest.raises(InputError, match="--train-share cannot be"):
        drawn_share([1, 2], share, 1)


def test_a_detector_draws_whole_documents():
    dataset = DetectionDataset(train=corpus())
    drawn = dataset.drawn_training(0.5, 1)
    names = {each.document for each in drawn}
    assert drawn == [each for each in corpus() if each.document in names] != corpus()
    with pytest.raises(InputError, match="no events; raise --train-share"):
        DetectionDataset(train=[sentence("It rained")]).drawn_training(0.5, 1)
