"""Cross-entropy with label smoothing, over all the vocabulary or a sample of it."""

import torch
from torch import Tensor
from torch.nn import functional

from translator.decoders import Decoder

COMMONEST = 768
ROUND = 256


def cross_entropy(
    decoder: Decoder, states: Tensor, following: Tensor, smoothing: float, negatives: int
) -> tuple[Tensor, Tensor]:
    """The summed loss to train on, and the summed negative log-likelihood. states: (tokens, width).

    The smoothing term, ε · (the right unit's logit − the mean logit), needs no pass over the logits.
    """
    weight: Tensor = decoder.embedding.weight
    bias: Tensor = decoder.bias
    mean_weight, mean_bias, correction = weight.mean(0), bias.mean(), torch.zeros_like(bias)
    if negatives and len(weight) > 2 * (COMMONEST + negatives):
        units, correction, following = _sample(len(weight), following, negatives)
        weight, bias = weight.index_select(0, units), bias.index_select(0, units)
    logits = functional.linear(states, weight, bias + correction)
    surprisal = -logits.log_softmax(-1).gather(1, following[:, None]).float().sum()
    margin = (states * (weight.index_select(0, following) - mean_weight)).sum() + (bias[following] - mean_bias).sum()
    return surprisal + smoothing * margin, surprisal.detach()


def _sample(size: int, following: Tensor, negatives: int) -> tuple[Tensor, Tensor, Tensor]:
    """The batch's own units, the commonest, and a draw of the rest weighted to stand for it (Jean et al. 2015).

    Returns the units, what to add to their logits, and `following` as positions among them. Units are numbered
    roughly by frequency. Their count is rounded, as each new shape of matrix costs a newly compiled kernel.
    """
    certain = torch.arange(size, device=following.device) < COMMONEST
    certain[following] = True
    kept, rest = certain.nonzero()[:, 0], (~certain).nonzero()[:, 0]
    drawn = rest[torch.randperm(len(rest))[: negatives + -(len(kept) + negatives) % ROUND]]
    correction = torch.zeros(len(kept) + len(drawn), device=following.device)
    correction[len(kept) :] = torch.tensor(len(rest) / max(len(drawn), 1)).log()
    return torch.cat([kept, drawn]), correction, (certain.cumsum(0) - 1)[following]
