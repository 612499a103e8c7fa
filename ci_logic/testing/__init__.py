"""Cross-checks, sweeps and the kit for testing other code."""
