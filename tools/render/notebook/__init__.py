"""The student notebook, and the reference from which it takes its results."""
