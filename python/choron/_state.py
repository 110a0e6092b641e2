"""What a world takes and gives. All of it is a copy, which stays as it is."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core

Floats = NDArray[np.float64]
Indices = NDArray[np.int32]


def floats_in(buffer: bytearray, width: int) -> Floats:
    return np.frombuffer(buffer, np.float64).reshape(-1, width)


def indices_in(buffer: bytearray, width: int) -> Indices:
    return np.frombuffer(buffer, np.int32).reshape(-1, width)


@dataclass(frozen=True)
class Hyperplane:
    """The 3-space n . x = offset, where n is `normal` brought to unit length."""

    normal: ArrayLike = (0.0, 0.0, 0.0, 1.0)
    offset: float = 0.0


@dataclass(frozen=True, eq=False)
class Mesh:
    """A solid: (n, 4) vertices, and (m, 5) indices from 0 in either orientation."""

    vertices: Floats
    pentachora: Indices


@dataclass(frozen=True, eq=False)
class Section:
    """What a hyperplane shows, in its own coordinates."""

    vertices: Floats
    triangles: Indices
    volume: float
    area: float


class Piece:
    """A connected part of a body. Each array is made when it is first asked for."""

    def __init__(self, copy: _core.Piece) -> None:
        self._copy = copy
        self.rest_volume = copy.rest_volume()

    @cached_property
    def positions(self) -> Floats:
        return floats_in(self._copy.positions(), 4)

    @cached_property
    def velocities(self) -> Floats:
        return floats_in(self._copy.velocities(), 4)

    @cached_property
    def rest(self) -> Mesh:
        vertices, pentachora, _ = self._copy.rest()
        return Mesh(floats_in(vertices, 4), indices_in(pentachora, 5))

    @cached_property
    def ids(self) -> Indices:
        """Of the vertices, which keep them through cuts."""
        return np.frombuffer(self._copy.rest()[2], np.int32)


@dataclass(frozen=True, eq=False)
class Joint:
    """`force` is on its first body, and `travel` is in metres or radians."""

    force: Floats
    gap: float
    travel: float
    broken: bool


@dataclass(frozen=True, eq=False)
class Contact:
    """`normal` and `force` act on the first body. The second is -1 for the floor or a wall."""

    bodies: tuple[int, int]
    position: Floats
    normal: Floats
    force: Floats


@dataclass(frozen=True, eq=False)
class Modes:
    """Eigenvalues in rad^2/s^2, and a (modes, n, 4) array of shapes of unit modal mass."""

    eigenvalues: Floats
    shapes: Floats


class Body:
    """A body as it was at one step. Its totals are measured when one is first asked for."""

    def __init__(self, copy: _core.Body) -> None:
        self._copy = copy
        self.name = copy.name
        self.pieces = [Piece(piece) for piece in copy.pieces]

    def __repr__(self) -> str:
        return f"<choron.Body {self.name!r}>"

    @cached_property
    def _totals(self) -> _core.Totals:
        return self._copy.totals()

    @property
    def mass(self) -> float:
        return self._totals.mass

    @property
    def volume(self) -> float:
        return self._totals.volume

    @property
    def centre(self) -> Floats:
        return np.array(self._totals.centre)

    @property
    def momentum(self) -> Floats:
        return np.array(self._totals.momentum)

    @property
    def angular_momentum(self) -> Floats:
        """About its centre, in the planes xy, xz, xw, yz, yw and zw."""
        return np.array(self._totals.angular_momentum)

    @property
    def kinetic_energy(self) -> float:
        return self._totals.kinetic_energy

    @property
    def elastic_energy(self) -> float:
        return self._totals.elastic_energy
