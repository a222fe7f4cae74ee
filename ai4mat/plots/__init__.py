"""The book's figure style, and the plots that several lectures share."""

from ai4mat.plots._figures import draw_network, plot_losses, show_spins
from ai4mat.plots._slider import slider
from ai4mat.plots._style import TRAIN, VALIDATION, use_style

__all__ = [
    "TRAIN",
    "VALIDATION",
    "draw_network",
    "plot_losses",
    "show_spins",
    "slider",
    "use_style",
]
