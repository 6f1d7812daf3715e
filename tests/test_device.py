import os

import pytest
import torch

from subevent import Project
from subevent.device import current_device, try_device, using_device
from subevent.errors import InputError, ProjectError
from subevent.ingest.shards import Shards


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


def test_a_projects_setting_reaches_its_models(tmp_path, monkeypatch):
    monkeypatch.setattr("subevent.device._resolve", lambda setting: setting)
    monkeypatch.setattr("subevent.api.building.status", lambda _: current_device())
    assert Project(tmp_path, device="cuda:3").status() == "cuda:3"
    assert current_device() == "auto"
    with pytest.raises(InputError, match="setting device cannot be 'gpu'"):
        Project(tmp_path, device="gpu")


def test_workers_see_no_gpu(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    with Shards(2) as shards:
        assert shards.map(os.getenv, ["CUDA_VISIBLE_DEVICES"] * 2, "") == ["", ""]
