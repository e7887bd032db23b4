import pytest
import torch

from translator import muon


@pytest.mark.parametrize("shape", [(5, 7), (7, 3)])
def test_its_steps_are_those_of_torchs_own(shape):
    torch.manual_seed(0)
    ours, theirs = (torch.nn.Parameter(start.clone()) for start in [torch.randn(shape)] * 2)
    start = ours.detach().clone()
    optimisers = [
        muon.Muon([ours], torch.bfloat16),
        torch.optim.Muon([theirs], 0.1, muon.WEIGHT_DECAY, ns_steps=muon.ROUNDS, adjust_lr_fn="match_rms_adamw"),
    ]
    optimisers[0].param_groups[0]["lr"] = 0.1
    for _ in range(3):
        ours.grad = torch.randn(shape)
        theirs.grad = ours.grad.clone()
        for optimiser in optimisers:
            optimiser.step()
    assert (ours - theirs).norm() < 0.05 * (theirs - start).norm()
