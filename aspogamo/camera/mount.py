"""What stays the same all match: the pitch's size, and where and how each camera is mounted."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

import numpy as np

from aspogamo.camera import projection
from aspogamo.camera.model import Camera
from aspogamo.football.pitch import Pitch

USUAL_FOCAL_IN_WIDTHS = 2.0
# Side cameras stand in this box. Pitches are symmetric, so the box also settles which way round one is seen.
SIDE_STAND_M = np.array([(-45.0, -125.0, 5.0), (45.0, -36.0, 48.0)])
BESIDE_PITCH_M = (55.0, -25.0)  # the greatest x either way, and the greatest y
FISHEYE_DECIMALS = 3  # so that a pinhole, whose term a fit only holds near 0, stays one
SAME_MOUNT_M = 0.01


@dataclass(frozen=True)
class Mount:
    """A camera on its tripod, whatever the size of its picture. Pan, tilt and zoom complete it to a `Camera`.

    A pan axis that is not vertical rolls the picture by lean . (sin pan, cos pan) / cos tilt. The lens moves a pixel
    at the picture's side outwards by the share bend[0] + bend[1] (width / focal - 1/2).
    """

    position_m: tuple[float, float, float]
    roll_rad: float = 0.0
    lean_rad: tuple[float, float] = (0.0, 0.0)
    bend: tuple[float, float] = (0.0, 0.0)
    principal_offset_widths: tuple[float, float] = (0.0, 0.0)
    fisheye: float = 0.0
    # Pan, tilt and focal length in widths of one view. None if the quick search for broadcast cameras finds its views.
    known_view: tuple[float, float, float] | None = None

    @classmethod
    def of(cls, camera: Camera, is_usual: bool = False) -> Self:
        """The plainest mount that gives this camera."""
        width = camera.size_px[0]
        offset_u, offset_v = camera.principal_offset_px
        bend = camera.k1 * (width / 2 / camera.focal_px) ** 2
        lens = (bend, 0.0), (offset_u / width, offset_v / width), round(camera.fisheye, FISHEYE_DECIMALS)
        return cls(camera.position_m, camera.roll_rad, (0.0, 0.0), *lens).showing(None if is_usual else camera)

    @classmethod
    def from_vector(cls, vector: np.ndarray) -> Self:
        x, y, z, roll, lean_x, lean_y, bend, bend_slope, offset_u, offset_v, fisheye = vector.tolist()
        return cls((x, y, z), roll, (lean_x, lean_y), (bend, bend_slope), (offset_u, offset_v), fisheye)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        given = cls(**stored)
        mount = cls.from_vector(given.vector.astype(float))
        if given.known_view is None:
            return mount
        pan, tilt, focal_widths = map(float, given.known_view)
        return replace(mount, known_view=(pan, tilt, focal_widths))

    @property
    def vector(self) -> np.ndarray:
        lens = *self.bend, *self.principal_offset_widths, self.fisheye
        return np.array([*self.position_m, self.roll_rad, *self.lean_rad, *lens])

    @property
    def is_usual(self) -> bool:
        return self.known_view is None

    def showing(self, camera: Camera | None) -> Self:
        """With a camera's view as the known one."""
        if camera is None:
            return replace(self, known_view=None)
        view = float(camera.pan_rad), float(camera.tilt_rad), camera.focal_px / camera.size_px[0]
        return replace(self, known_view=view)

    @property
    def in_side_stand(self) -> bool:
        return bool(((SIDE_STAND_M[0] <= self.position_m) & (self.position_m <= SIDE_STAND_M[1])).all())

    @property
    def is_beside_pitch(self) -> bool:
        """On the near side, from which the pitch is the right way round by definition."""
        x, y, _ = self.position_m
        return abs(x) < BESIDE_PITCH_M[0] and y < BESIDE_PITCH_M[1]

    def parameters(self, poses: np.ndarray, width_px: int) -> np.ndarray:
        """The camera's parameters for one pose (pan, tilt, log focal), or for each of (n, 3)."""
        pan, tilt, log_focal = poses.T
        spread = width_px / np.exp(log_focal)
        parameters = np.empty((*poses.shape[:-1], projection.PARAMETER_COUNT))
        parameters[..., projection.POSE] = poses
        lean = self.lean_rad[0] * np.sin(pan) + self.lean_rad[1] * np.cos(pan)
        parameters[..., projection.ROLL] = self.roll_rad + lean / np.cos(tilt)
        parameters[..., projection.X : projection.K1] = self.position_m
        bend = self.bend[0] + self.bend[1] * (spread - 1 / USUAL_FOCAL_IN_WIDTHS)
        parameters[..., projection.K1] = bend * (2 / spread) ** 2
        parameters[..., projection.OFFSET] = np.multiply(self.principal_offset_widths, width_px)
        parameters[..., projection.FISHEYE] = self.fisheye
        return parameters

    def camera(self, pose: np.ndarray, size_px: tuple[int, int]) -> Camera:
        return Camera.from_parameters(self.parameters(pose, size_px[0]), size_px)


@dataclass(frozen=True)
class Rig:
    """The pitch, its cameras (the most used first), and the cameras that the user set, by frame."""

    pitch: Pitch = field(default_factory=Pitch)
    mounts: tuple[Mount, ...] = ()
    pins: dict[int, Camera] = field(default_factory=dict)
    margins_m: dict[str, float] = field(default_factory=dict)  # of grass beyond the boundary lines; see `edges`

    def mount_of(self, camera: Camera) -> int | None:
        """The number of the mount that a camera stands on."""
        distances_m = [np.linalg.norm(np.subtract(mount.position_m, camera.position_m)) for mount in self.mounts]
        return next((number for number, distance_m in enumerate(distances_m) if distance_m < SAME_MOUNT_M), None)

    def serves_every_shot(self, mount_number: int) -> bool:
        """A pitch looks the same from both ends, so a camera at one of them must be the video's main camera."""
        is_main = mount_number == 0 and not any(mount.is_beside_pitch for mount in self.mounts)
        return is_main or self.mounts[mount_number].is_beside_pitch

    def with_pin(self, frame: int, camera: Camera) -> Self:
        """With the user's camera for a frame, and a mount for it if it stands on none."""
        mounts = self.mounts if self.mount_of(camera) is not None else (*self.mounts, Mount.of(camera))
        return replace(self, mounts=mounts, pins=self.pins | {frame: camera})

    def to_dict(self) -> dict[str, Any]:
        pins = [
            {"frame": frame, "size_px": camera.size_px, "parameters": camera.parameters.tolist()}
            for frame, camera in sorted(self.pins.items())
        ]
        mounts = [asdict(mount) for mount in self.mounts]
        return {"pitch": asdict(self.pitch), "margins_m": self.margins_m, "mounts": mounts, "pins": pins}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        mounts = tuple(map(Mount.from_dict, stored["mounts"]))
        pitch = Pitch(**{name: float(size_m) for name, size_m in stored["pitch"].items()})
        rig = cls(pitch, mounts, margins_m={side: float(margin_m) for side, margin_m in stored["margins_m"].items()})
        for pin in stored["pins"]:
            camera = Camera.from_parameters(np.array(pin["parameters"], float), tuple(pin["size_px"]))
            rig = rig.with_pin(int(pin["frame"]), camera)
        return rig
