"""Input: examples, their validation, and their readers."""
