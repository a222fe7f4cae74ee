"""A slow test runs a small case by default, and its full size under --thorough."""

import pytest


def thorough(*values):
    return pytest.param(*values, marks=pytest.mark.thorough)
