from pycore.practice import Variant


def question(rng):
    return Variant("One?", 1)
