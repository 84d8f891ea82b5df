from pycore.demo import Frame, Slider, State


class Settings(State):
    threshold = Slider("Threshold", 0, 1, 0.5, step=0.1)


def frame(s):
    return Frame("A dial.")
