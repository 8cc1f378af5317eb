"""Names for the array types that packages pass to each other."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Positions = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
