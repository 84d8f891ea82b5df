from pycore.practice import Verdict


def goal(s):
    return Verdict(s.threshold < 0.4)
