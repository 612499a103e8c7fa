"""Conditional independence, with evidence for every answer.

The public names are listed in `__init__.pyi`. Each is imported on first use, to keep start-up short.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
