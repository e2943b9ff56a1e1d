"""Baseline: Blender Cycles (CPU) with its multiple-scattering Sky Texture.

Install (Python 3.13):  pip install bpy==5.3.1
Usage:  python blender_cycles.py {hdri,sunset,timelapse,clouds} OUT
            [--size W H] [--samples N] [--frames N] [--denoise {none,fast,high}]

OUT is a file, or a folder for `timelapse`. EXR values times 683 are about cd/m^2.
"""

import argparse
import math
from dataclasses import dataclass
from pathlib import Path

import bpy
import numpy as np

CAMERA_HEIGHT_M = 2.0
HORIZONTAL_FOV_DEG = 60.0
WIND_M_S = 5.0
TIMELAPSE_END_DEG = 1.0
CLOUD_BASE_M, CLOUD_TOP_M, CLOUD_RANGE_M = 1200.0, 2400.0, 30_000.0


@dataclass(frozen=True)
class Workload:
    size: tuple[int, int]
    sun_deg: float
    samples: int
    denoise: str
    exposure_stops: float


WORKLOADS = {
    "hdri": Workload((4096, 2048), 10.0, 1, "none", 0.0),
    "sunset": Workload((1920, 1080), 5.0, 2, "fast", -4.5),
    "timelapse": Workload((1280, 720), 5.0, 2, "fast", -4.5),
    "clouds": Workload((480, 270), 25.0, 16, "fast", -4.5),
}


def add_node(
    tree: bpy.types.NodeTree, kind: str, inputs: dict[str | int, object], **properties: object
) -> bpy.types.Node:
    """Add a shader node; each input is a constant or another node's output socket."""
    node = tree.nodes.new(f"ShaderNode{kind}")
    for name, value in properties.items():
        setattr(node, name, value)
    for socket, value in inputs.items():
        if isinstance(value, bpy.types.NodeSocket):
            tree.links.new(value, node.inputs[socket])
        else:
            node.inputs[socket].default_value = value
    return node


def remap(
    tree: bpy.types.NodeTree,
    value: bpy.types.NodeSocket,
    source: tuple[float, float],
    target: tuple[float, float],
) -> bpy.types.NodeSocket:
    """Map `value` linearly from one range to another, clamped."""
    return add_node(tree, "MapRange", dict(enumerate((value, *source, *target)))).outputs[0]


def add_sky(scene: bpy.types.Scene) -> bpy.types.Node:
    scene.world = bpy.data.worlds.new("sky")
    tree = scene.world.node_tree
    sky = add_node(tree, "TexSky", {}, sky_type="MULTIPLE_SCATTERING", altitude=CAMERA_HEIGHT_M)
    tree.links.new(sky.outputs[0], tree.nodes["Background"].inputs["Color"])
    return sky


def add_camera(scene: bpy.types.Scene) -> bpy.types.Camera:
    """Add a level camera that looks along +Y, where the sun is."""
    camera = bpy.data.cameras.new("camera")
    camera.angle = math.radians(HORIZONTAL_FOV_DEG)
    camera.clip_end = 200_000.0
    scene.camera = bpy.data.objects.new("camera", camera)
    scene.camera.location = (0.0, 0.0, CAMERA_HEIGHT_M)
    scene.camera.rotation_euler = (math.pi / 2, 0.0, 0.0)
    scene.collection.objects.link(scene.camera)
    return camera


def add_sea(scene: bpy.types.Scene) -> None:
    """Add an Ocean modifier on a fan-shaped grid; ripples are bump, then roughness far away."""
    rows, columns = 500, 300
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=columns - 1, y_subdivisions=rows - 1)
    sea = bpy.context.object
    distance = np.append(np.geomspace(3.0, 600.0, rows - 1), 50_000.0)[:, None]
    x = distance * np.linspace(-0.8, 0.8, columns)
    positions = np.stack(np.broadcast_arrays(x, distance, 0.0), axis=-1)
    sea.data.vertices.foreach_set("co", positions.ravel())
    sea.data.shade_smooth()

    ocean = sea.modifiers.new("ocean", "OCEAN")
    ocean.geometry_mode = "DISPLACE"
    ocean.resolution = ocean.viewport_resolution = 16
    ocean.spatial_size = 40
    ocean.wind_velocity = WIND_M_S
    ocean.wave_scale = 0.25
    bpy.ops.object.modifier_apply(modifier=ocean.name)

    material = bpy.data.materials.new("water")
    tree = material.node_tree
    position = add_node(tree, "NewGeometry", {}).outputs["Position"]
    range_m = add_node(tree, "CameraData", {}).outputs["View Distance"]
    ripples = add_node(
        tree, "TexNoise", {"Vector": position, "Scale": 4.0, "Detail": 2.0}, noise_dimensions="2D"
    )
    bump = add_node(tree, "Bump", {"Height": ripples.outputs[0], "Distance": 0.03})
    water = add_node(
        tree,
        "BsdfPrincipled",
        {
            "Base Color": (0.0, 0.0, 0.0, 1.0),
            "IOR": 1.333,
            "Roughness": remap(tree, range_m, (5.0, 150.0), (0.15, 0.35)),
            "Normal": bump.outputs[0],
        },
    )
    tree.links.new(water.outputs[0], tree.nodes["Material Output"].inputs["Surface"])
    sea.data.materials.append(material)


def add_clouds(scene: bpy.types.Scene) -> None:
    """Add a slab of thresholded noise with flat bases and rounded tops."""
    bpy.ops.mesh.primitive_cube_add(
        size=1.0,
        location=(0.0, CLOUD_RANGE_M / 2, (CLOUD_BASE_M + CLOUD_TOP_M) / 2),
        scale=(1.2 * CLOUD_RANGE_M, CLOUD_RANGE_M, CLOUD_TOP_M - CLOUD_BASE_M),
    )
    material = bpy.data.materials.new("cumulus")
    tree = material.node_tree
    tree.nodes.remove(tree.nodes["Principled BSDF"])
    position = add_node(tree, "NewGeometry", {}).outputs["Position"]
    height = add_node(tree, "SeparateXYZ", {0: position}).outputs["Z"]
    noise = add_node(
        tree, "TexNoise", {"Vector": position, "Scale": 1 / 1800, "Detail": 4.0, "Roughness": 0.55}
    )
    threshold = remap(tree, height, (CLOUD_BASE_M, CLOUD_TOP_M), (0.57, 0.70))
    excess = add_node(tree, "Math", {0: noise.outputs[0], 1: threshold}, operation="SUBTRACT")
    density = remap(tree, excess.outputs[0], (0.0, 0.02), (0.0, 0.015))
    volume = add_node(tree, "VolumeScatter", {"Color": (1.0,) * 4, "Density": density, "Anisotropy": 0.5})
    tree.links.new(volume.outputs[0], tree.nodes["Material Output"].inputs["Volume"])
    bpy.context.object.data.materials.append(material)
    scene.cycles.volume_bounces = scene.cycles.max_bounces = 32


def configure_cycles(scene: bpy.types.Scene, samples: int, denoise: str) -> None:
    scene.render.engine = "CYCLES"
    scene.render.use_persistent_data = True
    scene.render.image_settings.color_mode = "RGB"
    cycles = scene.cycles
    cycles.samples = samples
    cycles.use_adaptive_sampling = False
    cycles.diffuse_bounces, cycles.glossy_bounces = 0, 1
    cycles.sample_clamp_indirect = 0.0  # The default of 10 is darker than this sky.
    cycles.use_denoising = denoise != "none"
    if denoise == "fast":
        cycles.denoising_quality = "FAST"
        cycles.denoising_input_passes = "RGB"  # Guide passes this noisy leave speckles.
    scene.world.cycles.sampling_method = "MANUAL"
    scene.world.cycles.sample_map_resolution = 256


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("workload", choices=WORKLOADS)
    parser.add_argument("out", type=Path)
    parser.add_argument("--size", type=int, nargs=2, metavar=("W", "H"))
    parser.add_argument("--samples", type=int)
    parser.add_argument("--frames", type=int, default=8)
    parser.add_argument("--denoise", choices=("none", "fast", "high"))
    args = parser.parse_args()
    workload = WORKLOADS[args.workload]

    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    sky, camera = add_sky(scene), add_camera(scene)
    configure_cycles(scene, args.samples or workload.samples, args.denoise or workload.denoise)
    scene.render.resolution_x, scene.render.resolution_y = args.size or workload.size
    scene.view_settings.exposure = workload.exposure_stops

    if args.workload == "hdri":
        camera.type, camera.panorama_type = "PANO", "EQUIRECTANGULAR"
        scene.world.cycles.sampling_method = "NONE"
        scene.cycles.filter_width = 0.01  # One ray through each pixel's centre.
        scene.render.image_settings.file_format = "OPEN_EXR"
        scene.render.image_settings.color_depth = "32"
    else:
        add_sea(scene)
    if args.workload == "clouds":
        add_clouds(scene)

    shots = [(workload.sun_deg, args.out)]
    if args.workload == "timelapse":
        elevations = np.linspace(workload.sun_deg, TIMELAPSE_END_DEG, args.frames)
        shots = [(sun, args.out / f"{index:04}.png") for index, sun in enumerate(elevations)]
    for sun_deg, path in shots:
        sky.sun_elevation = math.radians(sun_deg)
        scene.render.filepath = str(path.resolve())
        bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    main()
