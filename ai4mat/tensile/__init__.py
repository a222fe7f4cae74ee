"""The numbers of a lab report, from a measured tensile test."""

from ai4mat.tensile._curve import curve
from ai4mat.tensile._measure import Measurement, measure

__all__ = ["curve", "Measurement", "measure"]
