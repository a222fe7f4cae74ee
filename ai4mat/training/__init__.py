"""The training loop of Week 7, for sweeps and exercises."""

from ai4mat.training._history import History
from ai4mat.training._loop import fit, fit_many

__all__ = ["History", "fit", "fit_many"]
