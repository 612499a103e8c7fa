"""Network and distribution file formats."""
