"""A frozen linear layer: int8 on x86 processors, float32 elsewhere."""

import torch
from torch import Tensor

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
INT8 = DEVICE.type == "cpu" and torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
BFLOAT16 = INT8 and torch.cpu._is_avx512_bf16_supported()
ARITHMETIC = "int8+bfloat16" if BFLOAT16 else "int8" if INT8 else "float32"

# AVX2 adds two byte products in 16 bits, which 7-bit weights cannot overflow. Using them everywhere gives
# every x86 processor the same integers.
WEIGHT_LIMIT = 63


class Linear:
    """Each row of the input has a scale of its own, so a token's output never depends on the rest of its batch."""

    def __init__(self, weight: Tensor, bias: Tensor, int8: bool = INT8) -> None:
        """weight: (outputs, inputs); bias: (outputs,)."""
        self.int8 = int8
        weight, self.bias = weight.to(DEVICE, torch.float32), bias.to(DEVICE, torch.float32)
        if int8:
            self.scales = weight.abs().amax(1).clamp_min(1e-12) / WEIGHT_LIMIT
            self.zero_points = torch.zeros(len(weight), dtype=torch.long)
            integers = (weight / self.scales[:, None]).round_().to(torch.int8).contiguous()
            weight = torch.ops.onednn.qlinear_prepack(integers, None)
        self.weight = weight

    def __call__(self, rows: Tensor, zero_point: int = 128) -> Tensor:
        """(tokens, inputs) → (tokens, outputs). A low zero point suits rows that are mostly positive."""
        if not self.int8:
            return torch.nn.functional.linear(rows, self.weight, self.bias)
        above, below = rows.amax(1, keepdim=True) / (255 - zero_point), rows.amin(1, keepdim=True) / -zero_point
        scale = torch.maximum(above, below).clamp_min_(1e-12)
        # The cast truncates, so half a step is added first. By way of int16 it is twice as fast.
        integers = (rows * scale.reciprocal()).add_(zero_point + 0.5).to(torch.int16).to(torch.uint8)
        products = torch.ops.onednn.qlinear_pointwise(
            integers, 1.0, zero_point, self.weight, self.scales, self.zero_points, None,
            1.0, 0, torch.float32, "none", [], "",
        )  # fmt: skip
        return torch.addcmul(self.bias, products, scale, out=products)
