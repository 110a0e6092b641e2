import os
import weakref

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._core import Error
from ._keys import Keys, toml_of
from ._recording import FilePath, Recording
from ._state import (
    Body,
    Contact,
    Floats,
    Hyperplane,
    Joint,
    Mesh,
    Modes,
    Section,
    floats_in,
    indices_in,
)


def _vector(name: str, value: ArrayLike) -> list[float]:
    array = np.asarray(value, np.float64)
    if array.shape != (4,):
        raise Error(f"{name} must have the shape (4,), not {array.shape}")
    return [float(part) for part in array]


def _field(name: str, value: ArrayLike) -> bytes:
    array = np.asarray(value, np.float64)
    if array.shape[1:] != (4,):
        raise Error(f"{name} must have the shape (n, 4), not {array.shape}")
    return array.tobytes()


def _plane(
    plane: Hyperplane, normal: ArrayLike | None, offset: float | None
) -> tuple[list[float], float]:
    return (
        _vector("a normal", plane.normal if normal is None else normal),
        plane.offset if offset is None else offset,
    )


class World:
    """A 4D world. A call that raises `Error` leaves it as it was.

    Other Python threads run while it works, so several worlds can be stepped at once.
    """

    def __init__(self, settings: Keys = "", /, **keys: object) -> None:
        """Makes one with no bodies, from the keys of a scene's [world]."""
        self._take(_core.World(toml_of(settings, keys)))

    def _take(self, core: _core.World) -> "World":
        self._core = core
        self._recording: weakref.ref[Recording] | None = None
        return self

    @classmethod
    def load(cls, source: FilePath) -> "World":
        """From a scene file, a mesh file or a built-in scene's name. Its events come on time."""
        return cls.__new__(cls)._take(_core.World.load(os.fsencode(source)))

    def copy(self) -> "World":
        """A world of its own, which can serve as a checkpoint."""
        return World.__new__(World)._take(self._core.copy())

    def __copy__(self) -> "World":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "World":
        return self.copy()

    def __repr__(self) -> str:
        return f"<choron.World with the bodies {self.bodies()}, at step {self.steps()}>"

    def add_body(self, first: Keys | Mesh = "", second: Keys = "", /, **keys: object) -> int:
        """Takes the keys of a [[body]], or a mesh and keys with no `shape`. Returns its id."""
        if isinstance(first, Mesh):
            keys["shape"] = {
                "type": "mesh",
                "vertices": first.vertices,
                "pentachora": first.pentachora,
            }
        elif second:
            raise TypeError("only a mesh can come before the keys")
        return self._core.add_body(toml_of(second if isinstance(first, Mesh) else first, keys))

    def remove_body(self, body: int) -> None:
        self._core.remove_body(body)

    def add_joint(self, joint: Keys = "", /, **keys: object) -> int:
        """Takes the keys of a [[joint]], with places as they are now. Returns its index."""
        return self._core.add_joint(toml_of(joint, keys))

    def break_joint(self, joint: int) -> None:
        self._core.break_joint(joint)

    def step(self, count: int = 1) -> None:
        self._core.step(count)

    def set_threads(self, count: int) -> None:
        """0, the default, is one for each core. The results do not depend on it."""
        self._core.set_threads(count)

    def grab(self, point: ArrayLike) -> int:
        """Takes the nearest body point in a hand, and returns that."""
        return self._core.grab(_vector("a point", point))

    def move(self, hand: int, goal: ArrayLike, steps: int = 1) -> None:
        self._core.move(hand, _vector("a goal", goal), steps)

    def release(self, hand: int) -> None:
        self._core.release(hand)

    def cut(
        self,
        blade: Hyperplane = Hyperplane(),
        part: float = 0.0,
        *,
        normal: ArrayLike | None = None,
        offset: float | None = None,
    ) -> None:
        """Cuts right through. The pieces move apart at the speed `part`."""
        self._core.cut(*_plane(blade, normal, offset), part)

    def use(self, event: Keys = "", /, **keys: object) -> None:
        """Uses any tool now, from the keys of an [[event]]."""
        self._core.use(toml_of(event, keys))

    def set_positions(self, body: int, positions: ArrayLike, piece: int = 0) -> None:
        """One for each vertex. A rigid piece takes the nearest rigid motion."""
        self._core.set_positions(body, _field("positions", positions), piece)

    def set_velocities(self, body: int, velocities: ArrayLike, piece: int = 0) -> None:
        self._core.set_velocities(body, _field("velocities", velocities), piece)

    def apply_force(
        self, body: int, force: ArrayLike, point: ArrayLike | None = None, steps: int = 1
    ) -> None:
        """Pushes the body point nearest to `point`, or else all of it, over the next steps."""
        self._core.apply_force(
            body,
            _vector("a force", force),
            None if point is None else _vector("a point", point),
            steps,
        )

    def slice(
        self,
        plane: Hyperplane = Hyperplane(),
        *,
        normal: ArrayLike | None = None,
        offset: float | None = None,
    ) -> Section:
        vertices, triangles, volume, area = self._core.slice(*_plane(plane, normal, offset))
        return Section(floats_in(vertices, 3), indices_in(triangles, 3), volume, area)

    def bodies(self) -> list[int]:
        return self._core.bodies()

    def body(self, body: int) -> Body:
        return Body(self._core.body(body))

    def joints(self) -> list[Joint]:
        return [
            Joint(np.array(own.force), own.gap, own.travel, own.broken)
            for own in self._core.joints()
        ]

    def contacts(self) -> list[Contact]:
        """The points that pushed in the last step."""
        return [
            Contact(
                (own.bodies[0], own.bodies[1]),
                np.array(own.position),
                np.array(own.normal),
                np.array(own.force),
            )
            for own in self._core.contacts()
        ]

    def stretches(self, body: int, piece: int = 0) -> Floats:
        """Each element's principal stretches, descending. An inverted one's last is negative."""
        return floats_in(self._core.stretches(body, piece), 4)

    def modes(self, body: int, count: int = 30, piece: int = 0) -> Modes:
        """The lowest vibrations about the rest shape. A free piece's first ten are rigid."""
        eigenvalues, shapes = self._core.modes(body, count, piece)
        return Modes(np.array(eigenvalues), np.array([floats_in(shape, 4) for shape in shapes]))

    def steps(self) -> int:
        return self._core.steps()

    def time(self) -> float:
        return self._core.time()

    def recoveries(self) -> int:
        return self._core.recoveries()

    def state_hash(self) -> int:
        """`f"{hash:016x}"` is what `choron run` prints."""
        return self._core.state_hash()

    def save(self, path: FilePath) -> None:
        """Writes a scene that starts from here, and a .chbody beside it."""
        self._core.save(os.fsencode(path))

    def record(self, path: FilePath | None = None) -> Recording:
        """Records every step from here on, by default to a temporary file."""
        recording = Recording(path)
        self._core.record(os.fsencode(recording.path))
        if self._recording is not None and (ended := self._recording()) is not None:
            ended._stop = None
        recording._stop = self._core.stop_recording
        self._recording = weakref.ref(recording)
        return recording

    def stop_recording(self) -> None:
        if self._recording is not None and (recording := self._recording()) is not None:
            recording.stop()
        self._core.stop_recording()

    def render(
        self,
        size: tuple[int, int] = (1280, 720),
        *,
        view: dict[str, object] | None = None,
        display: dict[str, object] | None = None,
    ) -> NDArray[np.uint8]:
        """Draws it as a (height, width, 3) array, with the keys of a [view] and a [display]."""
        width, height = size
        pixels = self._core.render(width, height, toml_of("", {"view": view, "display": display}))
        return np.frombuffer(pixels, np.uint8).reshape(height, width, 3)
