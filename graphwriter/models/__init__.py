"""The network, and saving and loading it."""
