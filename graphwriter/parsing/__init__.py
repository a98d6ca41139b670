"""Read a text back into triples: the model's inverse, which the check holds its texts against."""
