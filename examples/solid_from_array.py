"""Makes a solid of the true cells of a 4D array, drops it, and writes a page that can slice it."""

from itertools import permutations

import numpy as np
from numpy.typing import NDArray

import choron


def mesh_of(cells: NDArray[np.bool_], spacing: float) -> choron.Mesh:
    """A cell is 24 pentachora: one for each order in which a path can take the four axes."""
    steps = np.eye(4, dtype=int)[list(permutations(range(4)))]
    paths = np.pad(steps.cumsum(axis=1), [(0, 0), (1, 0), (0, 0)])
    corners = (np.argwhere(cells)[:, None, None] + paths).reshape(-1, 4)
    nodes, indices = np.unique(corners, axis=0, return_inverse=True)
    return choron.Mesh(
        spacing * (nodes - np.array(cells.shape) / 2), indices.reshape(-1, 5).astype(np.int32)
    )


# A cross with eight arms: the cells that are off the middle along one axis at most.
cross = (np.indices((3, 3, 3, 3)) != 1).sum(axis=0) <= 1

world = choron.World()
body = world.add_body(mesh_of(cross, 0.4), position=[0, 1, 0, 0], material="rubber")
print(f"Its volume is {world.body(body).volume:.4f} m^4.")
print(f"Its slice has {world.slice().volume:.3f} m^3.")
with world.record() as recording:
    world.step(90)
recording.save("cross.html")
