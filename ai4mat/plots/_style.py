"""The colours and sizes of the book's figures."""

import matplotlib.pyplot as plt

#: The colour of training data and training curves, blue.
TRAIN = "#0072B2"
#: The colour of validation data and validation curves, vermilion.
VALIDATION = "#D55E00"
# The rest of Okabe and Ito's palette, so that no other curve takes those two colours.
_OTHER_COLOURS = ["#000000", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#777777"]


def use_style() -> None:
    """Give all later matplotlib figures the book's sizes and colour-blind palette."""
    plt.rc("figure", figsize=(6.4, 3.8), dpi=120, facecolor="white")
    plt.rc("figure.constrained_layout", use=True)
    plt.rc("font", size=12)
    plt.rc("axes", titlesize=12, prop_cycle=plt.cycler(color=_OTHER_COLOURS))  # type: ignore[attr-defined]
    plt.rc("axes.spines", top=False, right=False)
    plt.rc("lines", linewidth=2, markersize=5)
    plt.rc("legend", fontsize=11, frameon=False)
