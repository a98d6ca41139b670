"""Describe an entity in an RDF file, naming an identifier that the file has no label for."""

from pathlib import Path

import graphwriter as gw

SAMPLE = Path(__file__).parent.parent / "datasets" / "sample"

[entity] = gw.read(SAMPLE / "entity.ttl", labels={"p9042": "Ivo Brandt"})
print(gw.generate(entity))
