"""Baseline: Mitsuba 3 (CPU, LLVM) with its Hosek-Wilkie `sunsky` emitter.

Install:  pip install mitsuba==3.9.1 numpy  (and LLVM 19, Debian's libllvm19; 15 aborts)
Usage:  python mitsuba_sunsky.py {hdri,sunset,timelapse} OUT
            [--size W H] [--samples N] [--frames N]

OUT is a file, or a folder for `timelapse`. EXR values times 683 * 106.75 are cd/m^2.
Mitsuba has no ocean and no tone mapper, so this script supplies small ones.
"""

import argparse
import math
from pathlib import Path

import drjit as dr
import mitsuba as mi
import numpy as np

mi.set_variant("llvm_ad_rgb")

SIZES = {"hdri": (4096, 2048), "sunset": (1920, 1080), "timelapse": (1280, 720)}
HDRI_SUN_DEG, SUNSET_SUN_DEG, TIMELAPSE_END_DEG = 10.0, 5.0, 1.0
CAMERA_HEIGHT_M = 2.0
HORIZONTAL_FOV_DEG = 60.0
EXPOSURE = 5.0


def sun_direction(elevation_deg: float) -> list[float]:
    """Return the unit vector to a sun above +Y, with Z up."""
    elevation = math.radians(elevation_deg)
    return [0.0, math.cos(elevation), math.sin(elevation)]


def render_hdri(size: tuple[int, int], out: Path) -> None:
    """Evaluate the emitter at pixel centres, as Mitsuba has no panoramic sensor."""
    width, height = size
    sky = mi.load_dict({"type": "sunsky", "sun_direction": sun_direction(HDRI_SUN_DEG)})
    index = dr.arange(mi.UInt32, width * height)
    azimuth = ((mi.Float(index % width) + 0.5) / width - 0.5) * dr.two_pi
    zenith = (mi.Float(index // width) + 0.5) / height * dr.pi
    query = dr.zeros(mi.SurfaceInteraction3f)
    query.wi = -mi.Vector3f(
        dr.sin(zenith) * dr.sin(azimuth), dr.sin(zenith) * dr.cos(azimuth), dr.cos(zenith)
    )
    mi.Bitmap(mi.TensorXf(dr.ravel(sky.eval(query)), (height, width, 3))).write(str(out))


def make_sea() -> mi.Mesh:
    """Return a fan-shaped grid of summed sine waves that fade where it cannot resolve them."""
    rows, columns, waves = 900, 500, 96
    distance = np.append(np.geomspace(3.0, 1500.0, rows - 1), 50_000.0)
    slope, y = dr.meshgrid(dr.linspace(mi.Float, -0.8, 0.8, columns), mi.Float(distance))
    x, z = slope * y, mi.Float(0.0)
    rng = np.random.default_rng(0)
    for wavelength in np.geomspace(0.1, 12.0, waves).tolist():
        heading, phase = rng.normal(0.4, 0.8), rng.uniform(0.0, math.tau)
        wavenumber = math.tau / wavelength
        along = x * math.sin(heading) + y * math.cos(heading)
        fade = dr.clip(wavelength / (0.012 * y) - 1.0, 0.0, 1.0)
        z += fade * (0.018 / wavenumber) * dr.sin(wavenumber * along + phase)

    corner = np.arange(rows * columns, dtype=np.uint32).reshape(rows, columns)[:-1, :-1]
    quad = np.array([0, 1, columns, 1, columns + 1, columns], dtype=np.uint32)
    faces = (corner[..., None] + quad).ravel()
    properties = mi.Properties()
    # A conductor with k = 0 has water's Fresnel term and spends no samples on refraction.
    properties["bsdf"] = mi.load_dict({"type": "roughconductor", "eta": 1.333, "k": 0.0, "alpha": 0.08})
    mesh = mi.Mesh("sea", rows * columns, faces.size // 3, properties, has_vertex_normals=True)
    parameters = mi.traverse(mesh)
    parameters["vertex_positions"] = dr.ravel(mi.Point3f(x, y, z))
    parameters["faces"] = faces
    parameters.update()
    return mesh


def render_sea(size: tuple[int, int], samples: int, shots: list[tuple[float, Path]]) -> None:
    """Render one PNG for each (sun elevation, path), reusing the scene and compiled kernels."""
    eye = [0.0, 0.0, CAMERA_HEIGHT_M]
    target = [0.0, 1.0, CAMERA_HEIGHT_M]
    scene = mi.load_dict(
        {
            "type": "scene",
            "integrator": {"type": "direct"},
            "sky": {"type": "sunsky", "sun_direction": sun_direction(shots[0][0])},
            "sea": make_sea(),
            "camera": {
                "type": "perspective",
                "fov": HORIZONTAL_FOV_DEG,
                "far_clip": 100_000.0,
                "to_world": mi.ScalarTransform4f().look_at(eye, target, [0, 0, 1]),
                "sampler": {"type": "multijitter", "sample_count": samples},
                "film": {
                    "type": "hdrfilm",
                    "width": size[0],
                    "height": size[1],
                    "rfilter": {"type": "box"},
                },
            },
        }
    )
    parameters = mi.traverse(scene)
    for sun_deg, path in shots:
        parameters["sky.sun_direction"] = sun_direction(sun_deg)
        parameters.update()
        exposed = dr.maximum(mi.render(scene) * EXPOSURE, 0.0)
        mi.util.write_bitmap(str(path), exposed / (1.0 + exposed), write_async=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("workload", choices=SIZES)
    parser.add_argument("out", type=Path)
    parser.add_argument("--size", type=int, nargs=2, metavar=("W", "H"))
    parser.add_argument("--samples", type=int, default=16)
    parser.add_argument("--frames", type=int, default=8)
    args = parser.parse_args()
    size = args.size or SIZES[args.workload]

    if args.workload == "hdri":
        render_hdri(size, args.out)
    elif args.workload == "sunset":
        render_sea(size, args.samples, [(SUNSET_SUN_DEG, args.out)])
    else:
        args.out.mkdir(parents=True, exist_ok=True)
        elevations = np.linspace(SUNSET_SUN_DEG, TIMELAPSE_END_DEG, args.frames)
        shots = [(sun, args.out / f"{index:04}.png") for index, sun in enumerate(elevations)]
        render_sea(size, args.samples, shots)


if __name__ == "__main__":
    main()
