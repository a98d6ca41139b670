"""All that knows English: words, morphology, labels, names, dates and syntax. It imports nothing else of ours."""
