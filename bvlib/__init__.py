"""Measure bias, variance and noise. The public names are listed in __init__.pyi."""

import lazy_loader

# Lazy, so that the checker, the command line and each worker load only what they use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
