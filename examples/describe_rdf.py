"""Describe an entity in an RDF file. Needs the `rdf` extra."""

from pathlib import Path

import graphwriter as gw

SAMPLE = Path(__file__).parent.parent / "datasets" / "sample"

[entity] = gw.read(SAMPLE / "entity.ttl", labels={"p9042": "Ivo Brandt"})
print(gw.generate(entity))
