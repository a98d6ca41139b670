"""Text from triples with the bundled model, and which sentence states what."""

import graphwriter as gw

rocket = [
    ("Kestrel 9", "country", "Norway"),
    ("Kestrel 9", "maidenFlight", "2019-08-11"),
    ("Kestrel 9", "payloadCapacity", "4200 kg"),
]
print(gw.generate(rocket))
print(gw.generate(rocket, phrases={"maidenFlight": "made its debut on"}))

for sentence in gw.load().describe(rocket).sentences:
    print(sentence.text, [triple.predicate for triple in sentence.triples])
