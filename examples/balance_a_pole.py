"""Balances a 4D pole on a cart. It can fall three ways, so the cart is pushed along x, z and w."""

import numpy as np

import choron

LEVEL = np.array([1.0, 0.0, 1.0, 1.0])
CART_MASS = 1000 * 0.1 * 0.4**3

world = choron.World(friction=0)
cart = world.add_body(
    name="cart",
    kind="rigid",
    shape={"type": "box", "size": [0.4, 0.1, 0.4, 0.4], "cells": [1] * 4},
    position=[0, 0.05, 0, 0],
)
pole = world.add_body(
    name="pole",
    kind="rigid",
    shape={"type": "box", "size": [0.08, 1, 0.08, 0.08], "cells": [1] * 4},
    position=[0, 0.6, -0.017, 0.035],
    rotation=[{"plane": "yz", "degrees": -2}, {"plane": "yw", "degrees": 4}],
)
world.add_joint(type="ball", bodies=["pole", "cart"], at=[0, 0.1, 0, 0])

for _ in range(600):
    base, top = world.body(cart), world.body(pole)
    speed = base.momentum / base.mass
    lean = 2 * (top.centre - base.centre) * LEVEL
    lean_rate = 2 * (top.momentum / top.mass - speed)
    acceleration = 36 * lean + 8 * lean_rate + 1.5 * base.centre + 3 * speed
    world.apply_force(cart, CART_MASS * acceleration * LEVEL)
    world.step()

print(f"After {world.time():.0f} s it leans by {np.degrees(np.linalg.norm(lean)):.2f} degrees.")
