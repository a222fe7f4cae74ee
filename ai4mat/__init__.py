"""Data sets and helpers for Mathematical Foundations of AI & ML."""

from ai4mat import datasets, exercises, images, models, plots, tables, tensile, training

__all__ = [
    "datasets",
    "exercises",
    "images",
    "models",
    "plots",
    "tables",
    "tensile",
    "training",
]
