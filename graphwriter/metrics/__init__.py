"""Scores of generated text and of models."""
