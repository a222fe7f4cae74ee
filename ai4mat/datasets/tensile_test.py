"""Simulated tensile tests of structural steel, from mdsdata."""

from typing import Self

import torch
from numpy.typing import ArrayLike

from ai4mat._arguments import require_choice
from ai4mat._arrays import numeric_curve
from ai4mat.datasets._mdsdata import mdsdata
from ai4mat.datasets._pairs import TensorPairs, Transform

_UNITS_PER_KSI = {"ksi": 1.0, "MPa": 6.894757}


class TensileTestDataset(TensorPairs):
    """A simulated tensile test of structural steel: 350 (strain, stress) pairs.

    Args:
        temperature: 0, 400 or 600, in °C.
        transform: Applied to the strain of each item as it is fetched.
        target_transform: Applied to the stress of each item as it is fetched.
        stress_unit: ``"ksi"``, as mdsdata stores it, or ``"MPa"``.

    Attributes:
        X: True strain, float32 of shape (350, 1), without the transform.
        y: True stress, float32 of shape (350,), without the transform.
        feature_names: The name of the one column of ``X``.
        feature_units: Its unit.
        stress_unit: The unit of ``y``.
        temperature: The test temperature in °C, or None for your own curve.
    """

    feature_names = ("strain",)
    feature_units = ("mm/mm",)

    def __init__(
        self,
        temperature: int = 600,
        transform: Transform = None,
        target_transform: Transform = None,
        *,
        stress_unit: str = "ksi",
    ) -> None:
        require_choice("temperature", temperature, (0, 400, 600))
        require_choice("stress_unit", stress_unit, _UNITS_PER_KSI)
        strain, ksi = mdsdata().load_tensile_test(temperature=temperature)
        X = torch.tensor(strain, dtype=torch.float32).unsqueeze(1)
        y = torch.tensor(ksi * _UNITS_PER_KSI[stress_unit], dtype=torch.float32)
        super().__init__(X, y, transform, target_transform)
        self.temperature: int | None = temperature
        self.stress_unit = stress_unit

    @classmethod
    def from_arrays(
        cls,
        strain: ArrayLike,
        stress: ArrayLike,
        *,
        stress_unit: str = "MPa",
        transform: Transform = None,
        target_transform: Transform = None,
    ) -> Self:
        """Make a data set of your own curve. The numbers are copied, not converted.

        Args:
            strain: A list, array, tensor or pandas column.
            stress: The same number of stresses.
            stress_unit: The unit that ``stress`` is in, ``"MPa"`` or ``"ksi"``.
            transform: As in the constructor.
            target_transform: As in the constructor.

        Raises:
            ValueError: For text, empty or masked cells, or unequal lengths.
        """
        require_choice("stress_unit", stress_unit, _UNITS_PER_KSI)
        X, y = (torch.tensor(c).float() for c in numeric_curve(strain, stress))
        curve = cls.__new__(cls)
        TensorPairs.__init__(curve, X.unsqueeze(1), y, transform, target_transform)
        curve.temperature, curve.stress_unit = None, stress_unit
        return curve
