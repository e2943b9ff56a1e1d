"""Times whole processes of `elements` beside its peers, and prints the ratios.

Usage:  python3 benches/run.py [--peers NAME ...] [WORKLOAD ...]

All render on the CPU. Each is run twice, so that its caches are warm, and the second run counts.
Peers are installed under target/bench on first use. Blender needs python3.13, and Mitsuba LLVM 19.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ELEMENTS = HERE.parent / "target/release/elements"
INSTALLS = HERE.parent / "target/bench"
# Each workload's output. A time-lapse's is a folder.
WORKLOADS = {"sunset": "out.png", "timelapse": "frames", "clouds": "out.png", "hdri": "out.exr"}


@dataclass(frozen=True)
class Peer:
    script: str
    python: str
    packages: str
    has_clouds: bool = False
    options: tuple[str, ...] = ()


PEERS = {
    "blender": Peer("blender_cycles.py", "python3.13", "bpy==5.3.1", has_clouds=True),
    "mitsuba": Peer("mitsuba_sunsky.py", sys.executable, "mitsuba==3.9.1 numpy OpenEXR pillow"),
    "radiance": Peer(
        "radiance_sky.py",
        sys.executable,
        "pyradiance==1.3.1 numpy OpenEXR pillow",
        options=("--cache", str(INSTALLS / "radiance-cache")),
    ),
}


def installed_python(name: str) -> Path:
    """The interpreter of a peer's own environment."""
    folder, peer = INSTALLS / name, PEERS[name]
    python, finished = folder / "bin/python", folder / "installed"
    if not finished.exists():
        subprocess.run([peer.python, "-m", "venv", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *peer.packages.split()], check=True)
        finished.touch()
    return python


def children_cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def second_run_cpu_s(command: list[str | Path]) -> float:
    for _ in range(2):
        with tempfile.TemporaryDirectory() as folder:
            before_s = children_cpu_s()
            subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return children_cpu_s() - before_s


def report(workload: str, pythons: dict[str, Path]) -> str:
    output = WORKLOADS[workload]
    scene = HERE / f"scenes/{workload}.toml"
    named = output if Path(output).suffix else f"{output}/#.png"
    own_s = second_run_cpu_s([ELEMENTS, "render", scene, "--adapter", "cpu", "-o", named])
    parts = [f"{workload:<10} elements {own_s:.2f} s"]
    for name, python in pythons.items():
        peer = PEERS[name]
        if peer.has_clouds or workload != "clouds":
            peer_s = second_run_cpu_s([python, HERE / "peers" / peer.script, workload, output, *peer.options])
            parts.append(f"{name} {peer_s:.2f} s ({peer_s / own_s:.1f}x)")
    return ", ".join(parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help=", ".join(WORKLOADS))
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS))
    args = parser.parse_args()
    if unknown := set(args.workloads) - set(WORKLOADS):
        parser.error(f"unknown workloads: {', '.join(sorted(unknown))}")
    pythons = {name: installed_python(name) for name in args.peers}
    for workload in args.workloads or WORKLOADS:
        print(report(workload, pythons), flush=True)


if __name__ == "__main__":
    main()
