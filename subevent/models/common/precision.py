"""Arithmetic that is cheaper than float32, where the hardware has it."""

import torch
from torch import Tensor, nn


def resolve_precision(precision: str, device: torch.device, int8: bool = False) -> str:
    """Return what a precision setting means on a device. `auto` may be int8 only if `int8` allows it, on a CPU."""
    if device.type == "cuda":
        fast = precision != "float32" and torch.cuda.is_bf16_supported(including_emulation=False)
        return "bfloat16" if fast else "float32"
    if precision != "auto":
        return precision
    has = torch.cpu.get_capabilities() if hasattr(torch.cpu, "get_capabilities") else {}
    if has.get("avx512_bf16"):
        return "bfloat16"
    return "int8" if has.get("avx512_vnni") and int8 else "float32"


def mixed_precision(precision: str, device: torch.device) -> torch.autocast:
    """Return the context in which a forward pass of training runs."""
    return torch.autocast(device.type, torch.bfloat16, enabled=resolve_precision(precision, device) == "bfloat16")


def lower_precision(encoder: nn.Module, precision: str) -> None:
    """Change an encoder in place, for inference only."""
    precision = resolve_precision(precision, next(encoder.parameters()).device)
    if precision == "bfloat16":
        encoder.bfloat16()
    elif precision == "int8":
        for module in list(encoder.modules()):
            for name, child in module.named_children():
                if isinstance(child, nn.Linear):
                    setattr(module, name, Int8Linear(child))


class Int8Linear(nn.Module):
    """A linear layer in int8. Each token has its own scale, so a score does not depend on the rest of its batch."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weights, scales = _quantised(linear.weight.detach())
        self.weights, self.scales = weights.T.contiguous(), scales.T
        self.bias = torch.zeros(linear.out_features) if linear.bias is None else linear.bias.detach()

    def forward(self, values: Tensor) -> Tensor:
        rows, scales = _quantised(values.flatten(0, -2))
        products = torch._int_mm(rows, self.weights).float().mul_(scales)
        return torch.addcmul(self.bias, products, self.scales).unflatten(0, values.shape[:-1])


def _quantised(rows: Tensor) -> tuple[Tensor, Tensor]:
    scales = rows.abs().amax(1, keepdim=True).clamp_min_(1e-12) / 127
    return (rows / scales).round_().to(torch.int8), scales
