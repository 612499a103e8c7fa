"""Distributions, networks and the Markov check. Nothing here knows of axioms."""
