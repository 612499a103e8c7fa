"""Conditional independence, with evidence for every answer."""
