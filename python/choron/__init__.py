"""Choron: soft and rigid bodies in four dimensions, to step, cut, slice and measure.

Units are SI, and y is up. Settings, bodies, joints and tools take the keys of scene files,
as keyword arguments or in a dict.
"""

from ._core import Error
from ._recording import Recording
from ._state import Body, Contact, Hyperplane, Joint, Mesh, Modes, Piece, Section
from ._world import World

__all__ = [
    "Body",
    "Contact",
    "Error",
    "Hyperplane",
    "Joint",
    "Mesh",
    "Modes",
    "Piece",
    "Recording",
    "Section",
    "World",
]
