"""Training by epochs, and the scopes of seeds and threads that make it repeatable."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from typing import Any, Generic, TypeVar

import torch
from torch import Tensor, nn

from subevent import progress
from subevent.device import current_device
from subevent.errors import InputError

Network = TypeVar("Network", bound=nn.Module)


class Trainer(Generic[Network]):
    """Trains a network with AdamW.

    With `averaging`, a copy takes the steps and the network becomes its running mean. `averaging` gives the share that
    step n has in the mean. The mean takes the place of a falling learning rate, so any epoch is a good one to stop at.
    """

    def __init__(
        self,
        network: Network,
        loss: Callable[[Network, Any], Tensor],
        learning_rate: float,
        weight_decay: float,
        averaging: Callable[[int], float] | None = None,
    ) -> None:
        self.network, self.loss, self.averaging, self.steps = network, loss, averaging, 0
        self.live = deepcopy(network) if averaging else network
        if averaging:
            network.requires_grad_(False)
        self.optimiser = torch.optim.AdamW(self.live.parameters(), learning_rate, weight_decay=weight_decay, fused=True)

    def epoch(self, batches: Iterable[Any]) -> None:
        self.live.train()
        weights = list(zip(self.network.parameters(), self.live.parameters(), strict=True))
        for batch in batches:
            loss = self.loss(self.live, batch)
            if not loss.isfinite():
                raise InputError("Training diverged; lower this model's learning_rate setting.")
            self.optimiser.zero_grad()
            loss.backward()
            self.optimiser.step()
            self.steps += 1
            if self.averaging:
                for mean, latest in weights:
                    mean.lerp_(latest.detach(), self.averaging(self.steps))
        self.network.eval()


def train_epochs(
    network: nn.Module,
    run_epoch: Callable[[], object],
    epochs: int,
    validate: Callable[[], float] | None,
    patience: int,
    description: str = "Training",
) -> int:
    """Leave the network as it was after its best epoch, or after the last without `validate`, and return that epoch.

    Training stops after `patience` epochs that were worse than the best.
    """
    best, best_epoch, weights = -float("inf"), 0, None
    for epoch in progress.track(range(1, epochs + 1), description):
        run_epoch()
        if validate is None:
            best_epoch = epoch
        elif (score := validate()) >= best:
            best, best_epoch, weights = score, epoch, deepcopy(network.state_dict())
        elif epoch - best_epoch >= patience:
            break
    if weights:
        network.load_state_dict(weights)
    return best_epoch


def shuffled(batches: list[Any]) -> list[Any]:
    return [batches[index] for index in torch.randperm(len(batches)).tolist()]


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed torch within the block alone, on the CPU and on the GPU in use. No other GPU is started."""
    device = torch.device(current_device())
    gpus = [torch.cuda.current_device() if device.index is None else device.index] if device.type == "cuda" else []
    with torch.random.fork_rng(gpus):
        for generator in (torch.default_generator, *(torch.cuda.default_generators[gpu] for gpu in gpus)):
            generator.manual_seed(seed)
        yield


@contextmanager
def one_thread() -> Iterator[None]:
    """Run torch on one thread within the block, so that rounding does not depend on the number of cores.

    Enter it outside `threadpool_limits`, as `Shards.map` applies it. That limit hides the true number of threads, and
    does not restore that of the MKL inside torch.
    """
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
