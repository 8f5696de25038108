"""Pictures with sliders. Each is live in JupyterLab, and a set of ready-made frames in the book."""

from bvlib.explore.basics import dartboard, divisor, ensemble, pointwise, polynomials, two_points
from bvlib.explore.explorer import Control, Explorer

__all__ = [
    "Control",
    "Explorer",
    "dartboard",
    "divisor",
    "ensemble",
    "pointwise",
    "polynomials",
    "two_points",
]
