"""Baseline: Radiance's rtrace under a genssky (Bruneton) or gendaylit (Perez, grey) sky.

Install:  pip install pyradiance==1.3.1 numpy OpenEXR pillow
Usage:  python radiance_sky.py {hdri,sunset,timelapse} OUT --cache DIR
            [--sky {genssky,gendaylit}] [--size W H] [--samples N] [--frames N]

OUT is a file, or a folder for `timelapse`. genssky precomputes its atmosphere into DIR on
the first run. Luminance is 179 * (0.265 R + 0.670 G + 0.065 B) cd/m^2.
Radiance has no ocean: the sea here is a flat plane with noise-perturbed normals.
"""

import argparse
import math
import os
import re
import subprocess
from pathlib import Path
from typing import TypeAlias

import numpy as np
import OpenEXR
import pyradiance  # Importing it puts Radiance's function files on RAYPATH.
from numpy.typing import NDArray
from PIL import Image

Floats: TypeAlias = NDArray[np.float32]

SIZES = {"hdri": (4096, 2048), "sunset": (1920, 1080), "timelapse": (1280, 720)}
HDRI_SUN_DEG, SUNSET_SUN_DEG, TIMELAPSE_END_DEG = 10.0, 5.0, 1.0
CAMERA_HEIGHT_M = 2.0
HORIZONTAL_FOV_DEG = 60.0
LATITUDE_DEG = 40.0
EXPOSURE = 0.015
PROCESSES = str(os.cpu_count() or 1)

DOME = "skyfunc glow skyglow 0 0 4 1 1 1 0\nskyglow source sky 0 0 4 0 0 1 360\n"
SEA = """
void texfunc waves 4 slope_x slope_y 0 waves.cal 0 0
waves ashik2 water 4 1 0 0 . 0 8 0 0 0 .02 .02 .02 400 400
water ring sea 0 0 8 0 0 0 0 0 1 0 50000
"""
WAVES = """
fade = 1 / (1 + T / 150);
slope_x = fade * (.10 * noise3x(Px * .6, Py * .6, 0) + .08 * noise3x(Px * 4, Py * 4, 9));
slope_y = fade * (.10 * noise3y(Px * .6, Py * .6, 0) + .08 * noise3y(Px * 4, Py * 4, 9));
"""


def run(cache: Path, tool: str, *arguments: str, stdin: bytes = b"") -> bytes:
    command = [str(pyradiance.BINPATH / tool), *arguments]
    environment = {**os.environ, "RAYPATH": f".{os.pathsep}{os.environ['RAYPATH']}"}
    return subprocess.run(
        command, input=stdin, cwd=cache, env=environment, stdout=subprocess.PIPE, check=True
    ).stdout


def describe_sky(cache: Path, model: str, sun_deg: float) -> tuple[str, float]:
    """Return the sky's scene text and the sun's azimuth in radians, clockwise from +Y."""
    if model == "gendaylit":
        text = run(cache, model, "-ang", str(sun_deg), "90", "-P", "6.3", "0.12").decode()
    else:
        # genssky takes no sun angle, so solve for the solar time at the equinox.
        ratio = math.sin(math.radians(sun_deg)) / math.cos(math.radians(LATITUDE_DEG))
        hour = 12.0 + math.degrees(math.acos(ratio)) / 15.0
        options = ("-a", str(LATITUDE_DEG), "-r", "512", "-n", PROCESSES)
        text = run(cache, model, "3", "22", f"+{hour:.6f}", *options).decode()
    sun = re.search(r"source sun\s+0\s+0\s+4\s+(\S+)\s+(\S+)", text)
    if sun is None:
        raise RuntimeError(f"{model} described no sun")
    return text + DOME, math.atan2(float(sun[1]), float(sun[2]))


def trace(cache: Path, scene: str, directions: Floats, *options: str) -> Floats:
    """Return the RGB radiance seen from the camera along each direction."""
    (cache / "scene.oct").write_bytes(run(cache, "oconv", "-f", "-", stdin=scene.encode()))
    rays = np.zeros((*directions.shape[:-1], 6), np.float32)
    rays[..., 2], rays[..., 3:] = CAMERA_HEIGHT_M, directions
    output = run(cache, "rtrace", "-h", "-ff", *options, "scene.oct", stdin=rays.tobytes())
    return np.frombuffer(output, np.float32).reshape(directions.shape)


def centres(count: int) -> Floats:
    """Return pixel centres across -0.5 to 0.5."""
    return (np.arange(count, dtype=np.float32) + 0.5) / count - 0.5


def stack(x: Floats, y: Floats, z: Floats) -> Floats:
    return np.stack(np.broadcast_arrays(x, y, z), axis=-1)


def render_hdri(cache: Path, model: str, size: tuple[int, int], out: Path) -> None:
    scene, sun_azimuth = describe_sky(cache, model, HDRI_SUN_DEG)
    azimuth = sun_azimuth + math.tau * centres(size[0])
    elevation = -math.pi * centres(size[1])[:, None]
    level = np.cos(elevation)
    directions = stack(level * np.sin(azimuth), level * np.cos(azimuth), np.sin(elevation))
    header = {"compression": OpenEXR.ZIP_COMPRESSION, "type": OpenEXR.scanlineimage}
    OpenEXR.File(header, {"RGB": trace(cache, scene, directions)}).write(str(out))


def render_sea(
    cache: Path, model: str, size: tuple[int, int], samples: int, sun_deg: float, out: Path
) -> None:
    sky, sun_azimuth = describe_sky(cache, model, sun_deg)
    (cache / "waves.cal").write_text(WAVES)
    span = 2.0 * math.tan(math.radians(HORIZONTAL_FOV_DEG) / 2.0)
    right = span * centres(size[0])
    up = -span * size[1] / size[0] * centres(size[1])[:, None]
    sin, cos = math.sin(sun_azimuth), math.cos(sun_azimuth)
    directions = stack(sin + right * cos, cos - right * sin, up)
    options = ("-n", PROCESSES, "-ab", "0", "-st", "0", "-lr", "1", "-lw", "1e-5")
    radiance = trace(cache, sky + SEA, directions, *options, "-ss", str(samples))
    exposed = np.maximum(radiance * EXPOSURE, 0.0)
    display = (exposed / (1.0 + exposed)) ** (1 / 2.2)
    Image.fromarray((display * 255.0 + 0.5).astype(np.uint8)).save(out, compress_level=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("workload", choices=SIZES)
    parser.add_argument("out", type=Path)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--sky", choices=("genssky", "gendaylit"), default="genssky")
    parser.add_argument("--size", type=int, nargs=2, metavar=("W", "H"))
    parser.add_argument("--samples", type=int, default=8, help="reflection rays per sea pixel")
    parser.add_argument("--frames", type=int, default=8)
    args = parser.parse_args()
    size = args.size or SIZES[args.workload]
    args.cache.mkdir(parents=True, exist_ok=True)

    if args.workload == "hdri":
        render_hdri(args.cache, args.sky, size, args.out)
    elif args.workload == "sunset":
        render_sea(args.cache, args.sky, size, args.samples, SUNSET_SUN_DEG, args.out)
    else:
        args.out.mkdir(parents=True, exist_ok=True)
        for index, sun in enumerate(np.linspace(SUNSET_SUN_DEG, TIMELAPSE_END_DEG, args.frames)):
            render_sea(args.cache, args.sky, size, args.samples, sun, args.out / f"{index:04}.png")


if __name__ == "__main__":
    main()
