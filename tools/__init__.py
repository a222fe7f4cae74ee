"""What book.py runs. A lecture goes through source, run and render, in that order."""
