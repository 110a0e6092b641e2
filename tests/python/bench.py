"""Times steps of the block with its positions read, beside plain ones. They take turns."""

import statistics
import time

import choron

world = choron.World.load("twisting-block")
world.set_threads(1)
world.step()
ratios = []
for _ in range(100):
    start = time.perf_counter()
    world.step(2)
    middle = time.perf_counter()
    for _ in range(2):
        world.step()
        positions = world.body(0).pieces[0].positions
    ratios.append((time.perf_counter() - middle) / (middle - start))
print(f"Reading the positions makes a step {statistics.median(ratios):.3f} times as long.")
