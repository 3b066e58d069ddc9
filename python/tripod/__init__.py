"""Renders glTF scenes to NumPy arrays, with or without a GPU, and gives the same pixels every time.

>>> color, depth = tripod.capture("chair.glb", size=(512, 512), passes=["final", "depth"]).values()
"""

import json

from . import _native, jobs
from .cameras import Camera, opencv_cameras, opengl_cameras
from .errors import CheckFailedError, DeviceError, EmptyViewError, Error, InputError, RenderWarning
from .images import Diff, diff, load_image, save_image
from .mesh import Material, Mesh
from .options import OPTIONS, Option
from .renderer import Renderer
from .request import Request, Scene
from .results import Batch, Frame, Report

__all__ = [
    "OPTIONS",
    "Batch",
    "Camera",
    "CheckFailedError",
    "DeviceError",
    "Diff",
    "EmptyViewError",
    "Error",
    "Frame",
    "InputError",
    "Material",
    "Mesh",
    "Option",
    "RenderWarning",
    "Renderer",
    "Report",
    "Request",
    "Scene",
    "batch",
    "capture",
    "devices",
    "diff",
    "info",
    "load_image",
    "opencv_cameras",
    "opengl_cameras",
    "probe",
    "save_image",
    "strip",
]
__version__ = _native.version()

# These share one renderer, which opens its device on first use and keeps it.
_shared = Renderer()
capture = _shared.capture
batch = _shared.batch
strip = _shared.strip
probe = _shared.probe
info = _shared.info


def devices() -> list[Report]:
    """The devices, as `tripod devices --json` lists them."""
    found: list[Report] = json.loads(jobs.run(lambda _: _native.devices()))["devices"]
    return found
