"""Statements as text, in and out."""
