import html
import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from . import _core

FilePath = str | os.PathLike[str]


class Recording:
    """A .chrec file. In a notebook it shows as a page that can be played and sliced.

    One that `World.record` has begun ends with `stop`, with its `with` block, or when it is used.
    """

    def __init__(self, path: FilePath | None = None) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="choron-")
        self._stop: Callable[[], None] | None = None
        self.path = (
            Path(self._folder.name, "recording.chrec") if path is None else Path(path).absolute()
        )

    def __enter__(self) -> "Recording":
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def stop(self) -> None:
        stop, self._stop = self._stop, None
        if stop is not None:
            stop()

    def save(self, path: FilePath, size: tuple[int, int] = (1280, 720)) -> None:
        """Writes it as .chrec, .html, .mp4, .gif or numbered PNGs."""
        self.stop()
        if Path(path).suffix.lower() == ".chrec":
            shutil.copyfile(self.path, path)
        else:
            _core.render_recording(os.fsencode(self.path), os.fsencode(path), *size)

    def _repr_html_(self) -> str:
        page = Path(self._folder.name, self.path.stem + ".html")
        self.save(page)
        source = html.escape(page.read_text(encoding="utf-8"))
        style = "width: 100%; height: 540px; border: 0"
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{source}"></iframe>'
