"""Greedy search, sampling and beam search, and running them over many graphs."""
