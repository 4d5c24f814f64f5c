"""Cameras: from pixels to rays, and from points to pixels."""

from __future__ import annotations

import math
import os
import sys
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _blocks, _convert, _errors, _native
from ._convert import Bools, Doubles, FilePath, Floats
from ._errors import Error
from ._rays import Rays, unpack_rays
from ._records import IMAGE_POINT, RAY

# In the order of C++'s DepthRange, CameraDescription, LensModel and Containment.
DepthRange = Literal["minus_one_to_one", "zero_to_one", "one_to_zero", "one_to_minus_one"]
_DEPTH_RANGES = get_args(DepthRange)
_KINDS = (
    "perspective",
    "first_person",
    "orthographic",
    "matrices",
    "view_projection",
    "opencv",
    "panorama",
)
LensModel = Literal["pinhole", "fisheye"]
_LENS_MODELS = get_args(LensModel)
_CONTAINMENTS = np.array(["outside", "crossing", "inside"])

_VECTORS = ("eye", "target", "up", "position")
_LENS = ("distortion", "model")
_MATRIX_SIZES = {"view": 4, "projection": 4, "view_projection": 4, "extrinsics": 4, "intrinsics": 3}


class ImagePoints(NamedTuple):
    """Where points fall in a camera's image."""

    pixel: Doubles
    """NaN behind a perspective camera, or beyond a lens's end."""
    depth: Doubles
    """As `Camera.depth` gives it."""
    in_view: Bools
    """In the viewport and between the clip planes."""


class Camera:
    """Turns pixels into rays. Immutable. The constructor makes a perspective camera.

    Pixel (0, 0) is the centre of the top-left pixel, x grows to the right and y grows down.

    Args:
        eye: Where the camera is.
        target: The point that it looks at.
        up: By default +Y, or along Z if the camera looks along Y.
        fov: The vertical field of view in degrees. The default is 45.
        fov_y: The same in radians. Give one of the two at most.
        width: Of the image, in pixels.
        height: Of the image, in pixels.
        near_plane: The depth along the view axis before which nothing is seen.
        far_plane: The depth beyond which nothing is seen.
    """

    __slots__ = ("_native",)

    def __init__(
        self,
        eye: ArrayLike = (0, 0, 0),
        target: ArrayLike = (0, 0, -1),
        up: ArrayLike | None = None,
        *,
        fov: float | None = None,
        fov_y: float | None = None,
        width: int = 1920,
        height: int = 1080,
        near_plane: float = 0,
        far_plane: float = math.inf,
    ) -> None:
        fields = _look_at(eye, target, up) | _image(width, height, near_plane, far_plane)
        self._native = _make("perspective", fields | _fov_y(fov, fov_y))

    @staticmethod
    def first_person(
        position: ArrayLike = (0, 0, 0),
        *,
        pitch: float = 0,
        yaw: float = 0,
        roll: float = 0,
        fov: float | None = None,
        fov_y: float | None = None,
        width: int = 1920,
        height: int = 1080,
        near_plane: float = 0,
        far_plane: float = math.inf,
    ) -> Camera:
        """A perspective camera from angles in radians. All zero looks down -Z with +Y up.

        Positive pitch looks up, positive yaw turns left, and positive roll leans left.
        """
        fields = {"position": position, "pitch": pitch, "yaw": yaw, "roll": roll}
        fields |= _fov_y(fov, fov_y) | _image(width, height, near_plane, far_plane)
        return _from_description("first_person", fields)

    @staticmethod
    def orthographic(
        eye: ArrayLike = (0, 0, 0),
        target: ArrayLike = (0, 0, -1),
        up: ArrayLike | None = None,
        *,
        view_height: float = 2,
        width: int = 1920,
        height: int = 1080,
        near_plane: float = 0,
        far_plane: float = math.inf,
    ) -> Camera:
        """A camera with parallel rays, whose image is `view_height` world units high."""
        fields = _look_at(eye, target, up) | _image(width, height, near_plane, far_plane)
        return _from_description("orthographic", fields | {"view_height": view_height})

    @staticmethod
    def from_matrices(
        view: ArrayLike,
        projection: ArrayLike,
        *,
        width: int,
        height: int,
        depth_range: DepthRange = "minus_one_to_one",
        y_down: bool = False,
    ) -> Camera:
        """The camera that a renderer draws with: `clip = projection @ view @ point`.

        `depth_range` is the NDC depth of the near plane, then of the far one. `y_down` says that
        the projection has Vulkan's flip.
        """
        fields = {"view": view, "projection": projection, "width": width, "height": height}
        return _from_description(
            "matrices", fields | {"depth_range": depth_range, "y_down": y_down}
        )

    @staticmethod
    def from_view_projection(
        view_projection: ArrayLike,
        *,
        width: int,
        height: int,
        depth_range: DepthRange = "minus_one_to_one",
        y_down: bool = False,
    ) -> Camera:
        """As `from_matrices`, from the product `projection @ view` alone."""
        fields = {"view_projection": view_projection, "width": width, "height": height}
        fields |= {"depth_range": depth_range, "y_down": y_down}
        return _from_description("view_projection", fields)

    @staticmethod
    def from_opencv(
        intrinsics: ArrayLike,
        extrinsics: ArrayLike,
        *,
        width: int,
        height: int,
        near_plane: float = 0,
        far_plane: float = math.inf,
        distortion: ArrayLike | None = None,
        model: LensModel = "pinhole",
    ) -> Camera:
        """OpenCV's camera. Its pixels are those of the distorted image.

        `intrinsics` is 3x3. `extrinsics` is 4x4 or 3x4, from the world to the camera: x right,
        y down, z forward.

        `distortion` is (k1, k2, p1, p2[, k3[, k4, k5, k6]]), as `cv2.calibrateCamera` gives it.
        With `model="fisheye"` it is the (k1, k2, k3, k4) of `cv2.fisheye`, and depth is the
        distance from the eye. A lens ends where its image's radius stops growing, and a pixel
        beyond is a miss.

        Pixel centres are whole numbers, as in OpenCV. COLMAP has them at halves, which
        `load_colmap` allows for.
        """
        extrinsics = _convert.numbers(extrinsics, "extrinsics")
        if extrinsics.shape == (3, 4):
            extrinsics = np.vstack([extrinsics, [0, 0, 0, 1]])
        fields = {"intrinsics": intrinsics, "extrinsics": extrinsics}
        lens = {"distortion": distortion, "model": model}
        fields |= _image(width, height, near_plane, far_plane)
        camera = _from_description("opencv", fields | lens)
        if camera.lens_ends_in_image:
            _errors.warn(_native.lens_folds_back())
        return camera

    @staticmethod
    def panorama(
        eye: ArrayLike = (0, 0, 0),
        target: ArrayLike = (0, 0, -1),
        up: ArrayLike | None = None,
        *,
        width: int = 2048,
        height: int = 1024,
        near_plane: float = 0,
        far_plane: float = math.inf,
    ) -> Camera:
        """An equirectangular view of everything, with `target` in the middle.

        Depth, `near_plane` and `far_plane` are distances from the eye.
        """
        fields = _look_at(eye, target, up) | _image(width, height, near_plane, far_plane)
        return _from_description("panorama", fields)

    @staticmethod
    def load(path: FilePath) -> Camera:
        """Reads the JSON file that the program's `--camera` takes. Likely mistakes in it warn."""
        name = _convert.file_path(path).decode(errors="replace")
        with open(path, "rb") as file:
            # The reader refuses over 1 MiB, so more than twice that need not be fetched.
            native, notes = _native.Camera.read(file.read(2 << 20), name)
        for note in notes:
            _errors.warn(note)
        return _wrap_camera(native)

    def framed(self, bounds: ArrayLike) -> Camera:
        """This camera, moved so that a box, such as `scene.bounds`, fills its image.

        It keeps its view direction. Only for a camera made from an eye and a target.
        """
        if self.has_lens:
            raise Error("a camera with a lens, or a panorama, cannot be framed", "unsupported")
        if self.kind not in ("perspective", "orthographic"):
            raise Error(f"only a camera with an eye and a target can be framed, not {self.kind!r}")
        return _wrap_camera(self._native.framed(_convert.exactly(bounds, "bounds", 2, 3)))

    @property
    def kind(self) -> str:
        """perspective, first_person, orthographic, matrices, view_projection, opencv, panorama."""
        return _KINDS[self._native.describe()[0]]

    @property
    def description(self) -> dict[str, Any]:
        """The arguments that make this camera again, bit for bit, by its `kind`'s constructor."""
        fields = {name: _from_native(name, x) for name, x in self._native.describe()[1].items()}
        if fields.get("model") == "fisheye":
            fields["distortion"] = fields["distortion"][:4]
        elif "model" in fields and not self.has_lens:
            del fields["distortion"], fields["model"]
        return fields

    @property
    def width(self) -> int:
        return self._native.width()

    @property
    def height(self) -> int:
        return self._native.height()

    @property
    def eye(self) -> Doubles:
        """Where the camera is. If that is unknown, the middle of the near plane."""
        return _convert.doubles_from(self._native.eye(), 3)

    @property
    def forward(self) -> Doubles:
        """The view axis, of unit length."""
        return _convert.doubles_from(self._native.forward(), 3)

    @property
    def aspect(self) -> float:
        """The width of what the camera sees, over its height."""
        return self._native.aspect()

    @property
    def is_orthographic(self) -> bool:
        return self._native.is_orthographic()

    @property
    def has_lens(self) -> bool:
        """True for a distorting lens, a fisheye or a panorama, which bend straight lines."""
        return self._native.has_lens()

    @property
    def has_aspect_mismatch(self) -> bool:
        """True for a projection made for another ratio than `width / height`: a likely mistake."""
        return self._native.has_aspect_mismatch()

    @property
    def lens_ends_in_image(self) -> bool:
        """True if a pinhole's distortion folds back before a corner, so that some pixels miss."""
        return self._native.lens_ends_in_image()

    @property
    def frustum_planes(self) -> Doubles:
        """Left, right, bottom, top, near and far: shape (6, 4). Inside is ax + by + cz + d >= 0."""
        return _convert.doubles_from(self._native.frustum_planes(), 6, 4)

    def ray(self, pixels: ArrayLike) -> Rays:
        """The rays that `Scene.pick` casts for pixels of shape (..., 2), with unit directions.

        A pixel that a lens cannot reach has a direction of NaN.
        """
        return unpack_rays(_map(self._native.ray, _pixels(pixels), RAY))

    def near_plane_ray(self, pixels: ArrayLike) -> Rays:
        """The same lines as `ray`, starting on the near plane."""
        return unpack_rays(_map(self._native.near_plane_ray, _pixels(pixels), RAY))

    def ray_from_ndc(self, ndc: ArrayLike) -> Rays:
        """`ray(pixel_from_ndc(ndc))`."""
        return self.ray(self.pixel_from_ndc(ndc))

    def forward_ray(self, range: ArrayLike = math.inf) -> Rays:
        """The ray along the view axis, ending at `range` or the far plane."""
        ranges = _convert.packed(_convert.numbers(range, "range")[..., None], np.float64)
        return unpack_rays(_map(self._native.forward_ray, ranges, RAY))

    def project(self, points: ArrayLike) -> ImagePoints:
        """Where points of shape (..., 3) fall in the image."""
        found = _map(self._native.project, _doubles(points, "points", 3), IMAGE_POINT)
        return ImagePoints(found["pixel"], found["depth"][()], found["in_view"][()])

    def depth(self, points: ArrayLike) -> Doubles:
        """How far points are along the view axis or, for a fisheye or a panorama, from the eye."""
        return self.project(points).depth

    def unproject(self, pixels: ArrayLike, depth: ArrayLike) -> Doubles:
        """The points on the pixels' lines at these depths. It undoes `project`."""
        return _map(self._native.unproject, _with_third(pixels, depth, "depth"), ("f8", 3))

    def point_on_pick_line(self, pixels: ArrayLike, along: ArrayLike) -> Doubles:
        """Points on the pixels' lines, linear in NDC depth: 0 is the near plane, 1 the far one."""
        places = _with_third(pixels, along, "along")
        return _map(self._native.point_on_pick_line, places, ("f8", 3))

    def point_from_ndc(self, ndc: ArrayLike) -> Doubles:
        """The points with these NDC coordinates, shape (..., 3), as from a depth buffer."""
        return _map(self._native.point_from_ndc, _doubles(ndc, "ndc", 3), ("f8", 3))

    def pixel_from_ndc(self, ndc: ArrayLike) -> Floats:
        """NDC runs from -1 to 1 between the image's edges, with y up unless `y_down`."""
        return _map(self._native.pixel_from_ndc, _doubles(ndc, "ndc", 2), ("f4", 2))

    def ndc_from_pixel(self, pixels: ArrayLike) -> Doubles:
        """It undoes `pixel_from_ndc`."""
        return _map(self._native.ndc_from_pixel, _doubles(pixels, "pixels", 2), ("f8", 2))

    def pixel_from_cursor(
        self, cursors: ArrayLike, *, offset: ArrayLike = (0, 0), scale: float = 1
    ) -> Floats:
        """The pixels under a window's cursor positions: `cursor * scale - offset - 0.5`.

        `offset` is the viewport's corner in physical pixels, and `scale` the HiDPI factor.
        """
        left, top = _convert.exactly(offset, "offset", 2)
        points = _doubles(cursors, "cursors", 2)
        pixels = np.empty(points.shape, np.float32)
        self._native.pixel_from_cursor(left, top, _convert.real(scale, "scale"), points, pixels)
        return pixels

    def view_projection(
        self, depth_range: DepthRange = "minus_one_to_one", *, y_down: bool = False
    ) -> Doubles:
        """A matrix that draws what this camera picks. A perspective near plane must be above 0."""
        index = _convert.choice(depth_range, "depth_range", _DEPTH_RANGES)
        return _convert.matrix_from(
            self._native.view_projection(index, _convert.flag(y_down, "y_down"))
        )

    def classify(self, boxes: ArrayLike) -> NDArray[np.str_]:
        """Says "outside", "crossing" or "inside" the view, of boxes of shape (..., 2, 3).

        No box that can be seen is "outside", but one just off an edge may be "crossing".
        """
        corners = _convert.packed_rows(boxes, "boxes", np.float64, 2, 3)
        places = _map(self._native.classify, corners.reshape(*corners.shape[:-2], 6), np.uint8)
        return _blocks.apply(_CONTAINMENTS.take, places, _CONTAINMENTS.dtype)[()]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Camera):
            return NotImplemented
        return self._native.describe() == other._native.describe()

    def __hash__(self) -> int:
        return hash(tuple(self._native.describe()[1].values()))

    def __reduce__(self) -> tuple[Callable[..., Camera], tuple[str, dict[str, Any]]]:
        return _from_description, (self.kind, self._plain_description())

    def __repr__(self) -> str:
        kind = self.kind
        prefix = "." if kind in ("first_person", "orthographic", "panorama") else ".from_"
        maker = "Camera" if kind == "perspective" else f"Camera{prefix}{kind}"
        return f"{maker}({', '.join(f'{k}={v!r}' for k, v in self._plain_description().items())})"

    def _plain_description(self) -> dict[str, Any]:
        return {name: np.asarray(value).tolist() for name, value in self.description.items()}


def load_colmap(folder: FilePath) -> dict[str, Camera]:
    """The cameras of a COLMAP model, text or binary, by the names of their images.

    `folder` holds `cameras` and `images`, or is a project that has one such under `sparse`. The
    cameras have raypick's pixels: take 0.5 from a pixel that COLMAP gives, such as a keypoint.
    """
    images = _native.load_colmap(_convert.file_path(folder))
    cameras = {os.fsdecode(name): _wrap_camera(camera) for name, camera in images}
    if name := next((name for name, each in cameras.items() if each.lens_ends_in_image), None):
        _errors.warn(f"{name!r}: {_native.lens_folds_back()}")
    return cameras


def direction_from_angles(pitch: float, yaw: float) -> Doubles:
    """The unit direction that `Camera.first_person` looks along with these angles."""
    angles = _convert.real(pitch, "pitch"), _convert.real(yaw, "yaw")
    return _convert.doubles_from(_native.direction_from_angles(*angles), 3)


def angles_from_direction(direction: ArrayLike) -> tuple[float, float]:
    """The pitch and yaw, in radians, that look along `direction`."""
    return _native.angles_from_direction(_convert.exactly(direction, "direction", 3))


def native_camera(camera: Camera) -> _native.Camera:
    if not isinstance(camera, Camera):
        raise TypeError(f"camera must be a raypick.Camera, not {type(camera).__name__}")
    return camera._native


def _wrap_camera(native: _native.Camera) -> Camera:
    camera = Camera.__new__(Camera)
    camera._native = native
    return camera


def _from_description(kind: str, fields: dict[str, Any]) -> Camera:
    """Pickles name this function, so it keeps its name and its place."""
    return _wrap_camera(_make(kind, fields))


def _make(kind: str, fields: dict[str, Any]) -> _native.Camera:
    native = {name: _to_native(name, x) for name, x in fields.items() if name not in _LENS}
    if kind == "opencv":
        native |= _lens(fields.get("distortion"), fields.get("model", "pinhole"))
    return _native.Camera.make(_KINDS.index(kind), native)


def _lens(distortion: ArrayLike | None, model: str) -> dict[str, object]:
    number = _convert.choice(model, "model", _LENS_MODELS)
    given = np.zeros(4) if distortion is None else _convert.numbers(distortion, "distortion")
    # OpenCV gives a row or a column.
    if given.size not in given.shape:
        raise _convert.wrong_shape("distortion", given.shape, "n")
    full = _native.full_distortion(number, _convert.packed(given.ravel(), np.float64))
    return {"distortion": _convert.doubles_from(full, 8), "model": number}


def _to_native(name: str, value: Any) -> object:
    if name in _VECTORS:
        return _convert.exactly(value, name, 3)
    if name in _MATRIX_SIZES:
        return _convert.matrix(value, name, _MATRIX_SIZES[name])
    if name in ("width", "height"):
        side = _convert.integer(value, name, -sys.maxsize, sys.maxsize)
        _convert.check_limit(side, _native.max_image_side(), f"a {name}", "pixels")
        return _convert.integer(side, name, 1, _native.max_image_side())
    if name == "depth_range":
        return _convert.choice(value, name, _DEPTH_RANGES)
    return _convert.flag(value, name) if name == "y_down" else _convert.real(value, name)


def _from_native(name: str, value: Any) -> Any:
    if name == "distortion":
        return _convert.doubles_from(value, 8)
    if name == "model":
        return _LENS_MODELS[value]
    if name in _VECTORS:
        return _convert.doubles_from(value, 3)
    if name in _MATRIX_SIZES:
        return _convert.matrix_from(value, _MATRIX_SIZES[name])
    return _DEPTH_RANGES[value] if name == "depth_range" else value


def _look_at(eye: ArrayLike, target: ArrayLike, up: ArrayLike | None) -> dict[str, Any]:
    if up is None:
        ends = _convert.exactly(eye, "eye", 3), _convert.exactly(target, "target", 3)
        up = _convert.doubles_from(_native.default_up(*ends), 3)
    return {"eye": eye, "target": target, "up": up}


def _image(width: int, height: int, near_plane: float, far_plane: float) -> dict[str, Any]:
    return {"width": width, "height": height, "near_plane": near_plane, "far_plane": far_plane}


def _fov_y(degrees: float | None, radians: float | None) -> dict[str, Any]:
    if radians is not None:
        if degrees is not None:
            raise TypeError("give fov in degrees or fov_y in radians, not both")
        return {"fov_y": radians}
    degrees = 45 if degrees is None else _convert.real(degrees, "fov")
    if not 0 < degrees < 180:
        raise Error(f"fov must be above 0 and below 180 degrees, not {degrees}")
    return {"fov_y": math.radians(degrees)}


def _pixels(pixels: ArrayLike) -> Floats:
    return _convert.packed_rows(pixels, "pixels", np.float32, 2)


def _doubles(values: ArrayLike, name: str, columns: int) -> Doubles:
    return _convert.packed_rows(values, name, np.float64, columns)


def _with_third(pixels: ArrayLike, third: ArrayLike, name: str) -> Doubles:
    xy, z = _convert.rows(pixels, "pixels", 2), _convert.numbers(third, name)
    places = np.empty((*_convert.common_shape(pixels=xy.shape[:-1], **{name: z.shape}), 3))
    _blocks.assign(places[..., :2], xy)
    _blocks.assign(places[..., 2], z)
    return places


def _map(
    function: Callable[[Any, Any], None], rows: NDArray[Any], dtype: DTypeLike
) -> NDArray[Any]:
    out = np.empty(rows.shape[:-1], dtype)
    function(rows, out)
    return out
