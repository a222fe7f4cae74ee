"""Properties of elements, compiled by Ferreira and others (2016), from mdsdata."""

import torch

from ai4mat.datasets._mdsdata import mdsdata
from ai4mat.datasets._pairs import TensorPairs, Transform


class ChemicalElementsDataset(TensorPairs):
    """Four tabulated properties of 38 main-group elements, metals first.

    Args:
        transform: Applied to each input as it is fetched.
        target_transform: Applied to each target as it is fetched.

    Attributes:
        X: The properties, float32 of shape (38, 4).
        y: 1 for a metal and 0 otherwise, float32 of shape (38,).
        symbols: The chemical symbol of each row.
        feature_names: The name of each column of ``X``.
        feature_units: The unit of each column.
        classes: The names of labels 0 and 1.
    """

    feature_names = (
        "atomic radius",
        "electron affinity",
        "ionization energy",
        "electronegativity",
    )
    feature_units = ("Å", "kJ/mol", "kJ/mol", "Pauling")
    classes = ("non-metal", "metal")
    # mdsdata's file has no names. These follow from its groups and ionization energies.
    symbols = (
        *("Li", "Na", "K", "Rb", "Cs", "Fr", "Be", "Mg", "Ca", "Sr", "Ba", "Ra"),
        *("Al", "Ga", "In", "Tl", "Ge", "Sn", "Pb", "Sb", "Bi", "Po"),
        *("H", "B", "C", "Si", "N", "P", "As", "O", "S", "Se", "Te"),
        *("F", "Cl", "Br", "I", "At"),
    )

    def __init__(
        self, transform: Transform = None, target_transform: Transform = None
    ) -> None:
        X, y = map(torch.tensor, mdsdata().MDS4.load_data(return_X_y=True))
        super().__init__(X.float(), y.float(), transform, target_transform)
