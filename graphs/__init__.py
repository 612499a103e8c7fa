"""Graphs, separation and separators. Nothing here knows of axioms."""
