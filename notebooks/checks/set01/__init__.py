"""The checks of set 01. Importing a subject's module registers its cases."""

from checks.set01 import denoising, gaussians, haar, melons, phonemes, ridge
from checks.set01.registry import check

__all__ = ["check", "denoising", "gaussians", "haar", "melons", "phonemes", "ridge"]
