"""TransE (Bordes et al. 2013): embeddings in which head + relation lies near the tail."""

import logging
import time

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding, normalize, relu

from kindword.arrays import Floats, Ints
from kindword.evaluation.triples import Corrupter

WIDTH = 100
MARGIN = 0.4
NEGATIVES = 4
BATCH = 4096

log = logging.getLogger(__name__)


def train_transe(triples: Ints, start: Floats, relations: int, epochs: int, seed: int = 0) -> tuple[Floats, Floats]:
    """Unit-length entity and relation vectors. `start` holds each entity's first vector."""
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    corrupter = Corrupter(triples, rng)
    entity = torch.nn.Parameter(normalize(torch.tensor(start)))
    relation = torch.nn.Parameter(normalize(torch.randn(relations, start.shape[1])))
    optimiser = torch.optim.Adam([entity, relation], lr=1e-3, fused=True)

    def distance(rows: Ints) -> Tensor:
        heads, via, tails = torch.from_numpy(rows).unbind(-1)
        gaps: Tensor = embedding(heads, entity) + embedding(via, relation) - embedding(tails, entity)
        return gaps.square().sum(-1).clamp(min=1e-12).sqrt()

    started = time.monotonic()
    for epoch in range(1, epochs + 1):
        for batch in np.array_split(rng.permutation(triples), -(-len(triples) // BATCH)):
            corrupted, false = corrupter.corrupt(np.tile(batch, (NEGATIVES, 1)), tries=2)
            violations = relu(MARGIN + distance(batch).repeat(NEGATIVES) - distance(corrupted))
            loss = (violations * torch.from_numpy(false)).mean()
            torch.autograd.backward(loss)
            optimiser.step()
            optimiser.zero_grad()
            for table in (entity, relation):
                normalize(table.data, out=table.data)
        if epoch == 1 or epoch % 10 == 0:
            left = (time.monotonic() - started) / epoch * (epochs - epoch) / 60
            log.info("TransE epoch %d of %d, loss %.4f, %.1f min left", epoch, epochs, loss.item(), left)
    return entity.detach().numpy(), relation.detach().numpy()
