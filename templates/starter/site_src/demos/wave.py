"""A wave"""

import numpy as np

from pycore.demo import interact
from pycore.plot import Figure, Line


@interact(frequency=(0.5, 5.0), amplitude=(0.0, 2.0))
def draw_wave(frequency=2.0, amplitude=1.0):
    t = np.linspace(0, 2, 300)
    wave = Line(t, amplitude * np.sin(2 * np.pi * frequency * t))
    return Figure(wave, xlabel="Time t (s)"), {"period": f"{1 / frequency:.2f}"}
