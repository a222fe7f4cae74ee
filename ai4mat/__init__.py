"""Data sets and helpers for Mathematical Foundations of AI & ML."""

from ai4mat import datasets, exercises, models, plots, tables, tensile, training

__all__ = ["datasets", "exercises", "models", "plots", "tables", "tensile", "training"]
