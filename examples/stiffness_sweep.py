"""Hangs a 4D bar by its top, and plots how far it stretches against Young's modulus."""

import numpy as np
from matplotlib import pyplot

import choron

LENGTH, DENSITY, GRAVITY = 1.0, 1000.0, 9.81


def stretch_of(young: float) -> float:
    world = choron.World(floor=False, damping=20)
    bar = world.add_body(
        shape={"type": "box", "size": [0.2, LENGTH, 0.2, 0.2], "cells": [1, 8, 1, 1]},
        material={"young": young, "density": DENSITY},
        pin=[{"min": [-1, LENGTH / 2, -1, -1], "max": [1, 1, 1, 1]}],
    )
    world.step(240)
    piece = world.body(bar).pieces[0]
    foot = piece.rest.vertices[:, 1] < -0.49 * LENGTH
    return float(-LENGTH / 2 - piece.positions[foot, 1].mean())


moduli = np.geomspace(5e4, 5e6, 5)
stretches = [stretch_of(young) for young in moduli]
theory = DENSITY * GRAVITY * LENGTH**2 / (2 * moduli)
print(f"It is within {np.abs(stretches / theory - 1).max():.1%} of the theory.")

pyplot.loglog(moduli, theory, label="ρ g L² / 2E")
pyplot.loglog(moduli, stretches, "o", label="Choron")
pyplot.xlabel("Young's modulus, J/m⁴")
pyplot.ylabel("stretch, m")
pyplot.legend()
pyplot.savefig("stiffness_sweep.png")
