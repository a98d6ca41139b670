"""Checked text: wordings and mentions, joined by a small grammar, with the network choosing among the results."""
