"""Text that states every triple and nothing else: planning, constrained search, checks, a last resort."""
