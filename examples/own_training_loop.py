"""The model is an ordinary torch module, and trains in any loop."""

from pathlib import Path

import torch

import graphwriter as gw

SAMPLE = Path(__file__).parent.parent / "datasets" / "sample"

model, data = gw.build(SAMPLE / "train.jsonl", dim=64)
optimiser = torch.optim.Adam(model.parameters(), lr=3e-3)
for epoch in range(4):
    for step, items in enumerate(data.plan(epoch)):
        loss = gw.objectives.likelihood_loss(model, data.batch(items, seed=1000 * epoch + step))
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    print(f"epoch {epoch + 1}: loss {loss.item():.2f}")
print(gw.Writer(model).generate([("Ivo Brandt", "birthPlace", "Dunwick")]))
