"""The `ci-logic` command."""
