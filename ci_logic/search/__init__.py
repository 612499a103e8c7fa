"""Untrusted search. It returns plain data for the kernel to check."""
