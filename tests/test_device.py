import pytest
import torch

from subevent.device import current_device, try_device, using_device
from subevent.errors import ProjectError


def test_a_gpu_that_counts_as_available_and_cannot_run_is_passed_over(monkeypatch):
    def ones(*_, device):
        raise RuntimeError(f"CUDA error: no kernel image is available for execution on {device}\nCompile with…")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", ones)
    assert try_device("auto") == ("cpu", "CUDA error: no kernel image is available for execution on cuda")
    assert try_device("cpu") == ("cpu", None)


def test_a_gpu_that_was_asked_for_and_is_missing_is_named_once(monkeypatch):
    warnings = []
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr("subevent.progress.log.warning", lambda text, reason: warnings.append(text % reason))
    with using_device("cuda:7"):
        assert current_device() == current_device() == "cpu"
    assert warnings == ["Using the CPU, as the GPU cannot run (torch finds none)."]


def test_only_a_full_gpu_is_reported_as_one():
    with pytest.raises(ProjectError, match=r'ran out of memory.*device = "cpu"'), using_device("auto"):
        raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB")
    with pytest.raises(RuntimeError, match="shapes"), using_device("auto"):
        raise RuntimeError("shapes differ")
