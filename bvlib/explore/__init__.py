"""Pictures with sliders. Each is live in JupyterLab, and a set of ready-made frames in the book."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
