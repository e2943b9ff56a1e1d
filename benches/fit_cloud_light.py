"""Fits the network that lights clouds to the path tracer, and prints it as a shader.

    python3 benches/fit_cloud_light.py target/release/elements > shaders/clouds/fitted_light.wesl

It needs PyTorch and a GPU, and takes about two minutes.
"""

import random
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch
from torch import Tensor, nn

MEASURES = 20
HIDDEN = (20, 8)
STEPS = 16000
BATCH = 65536
LEARNING_RATE = 0.012
# Errors count in proportion to the radiance per lux, down to this much.
FAINTEST = 0.004
HELD_OUT_SHARE = 0.1

# A layer, how many times it is drawn, and the range of its optical depth.
LAYERS = [
    ("kind = 'cumulus'", 36, (10, 60)),
    ("kind = 'cumulus', species = 'mediocris', cover = 0.05", 4, (20, 120)),
    ("kind = 'nimbostratus', front = { distance_m = 0 }", 3, (30, 200)),
    ("kind = 'cumulus', species = 'humilis'", 3, (3, 15)),
    ("kind = 'cumulus', species = 'congestus'", 5, (20, 200)),
    ("kind = 'cumulonimbus'", 5, (50, 300)),
    ("kind = 'stratocumulus'", 8, (3, 50)),
    ("kind = 'stratus'", 5, (1, 80)),
    ("kind = 'nimbostratus'", 3, (30, 300)),
    ("kind = 'altocumulus'", 5, (1, 15)),
    ("kind = 'altostratus'", 2, (2, 30)),
    ("kind = 'cirrus'", 4, (0.1, 8)),
    ("kind = 'cirrostratus'", 2, (0.2, 20)),
    ("kind = 'cirrocumulus'", 1, (0.3, 3)),
    ("kind = 'stratus', variation = 0", 12, (0.5, 200)),
]


def scenes() -> list[str]:
    draw = random.Random(1)
    texts: list[str] = []
    for layer, count, (least, most) in LAYERS:
        for place in range(count):
            depth = least * (most / least) ** ((place + 0.5) / count)
            cover = min(draw.uniform(0.1, 1.15) + 0.6 * ("stratus" in layer), 1.0)
            cover = 1.0 if "variation" in layer else cover
            written = layer if "cover" in layer else f"{layer}, cover = {cover}"
            texts.append(
                f"date = 2026-06-21T12:00:00Z\nlocation = {{ latitude = 0, longitude = 0 }}\n"
                f"seed = {1000 + len(texts)}\n"
                f"clouds = [{{ {written}, optical_depth = {depth} }}]\n"
            )
    return texts


def examples(program: str, scene: str) -> Tensor:
    """Rows of `CloudExample`, from shaders/reference/sample_cloud.wesl."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scene.toml")
        path.write_text(scene)
        raw = subprocess.run([program, "sample-cloud", path], check=True, stdout=subprocess.PIPE)
    rows = torch.frombuffer(bytearray(raw.stdout), dtype=torch.float32).reshape(-1, MEASURES + 4)
    return rows[(rows[:, MEASURES + 2] > 0) & rows.isfinite().all(1)]


def evaluate(layers: nn.ModuleList, values: Tensor) -> Tensor:
    for layer in layers[:-1]:
        values = layer(values)
        values = values + (values * values + 1).sqrt()
    return layers[-1](values)


def loss(layers: nn.ModuleList, rows: Tensor) -> Tensor:
    """Both parts are least at the mean of the noisy examples, so the fit has no bias."""
    fitted = evaluate(layers, rows[:, :MEASURES])
    scattered, from_above, _, once = rows[:, MEASURES:].T
    ratio = (scattered + FAINTEST) / (fitted[:, 0].exp() + once + FAINTEST)
    upward = nn.functional.binary_cross_entropy_with_logits(fitted[:, 1], from_above)
    return (ratio - ratio.log() - 1).mean() + 0.5 * upward


def fit(rows: Tensor) -> nn.ModuleList:
    torch.manual_seed(1)
    rows = rows[torch.randperm(len(rows))].cuda()
    held_out, rows = rows.tensor_split([int(HELD_OUT_SHARE * len(rows))])
    widths = (MEASURES, *HIDDEN, 2)
    layers = nn.ModuleList(map(nn.Linear, widths, widths[1:])).cuda()
    optimiser = torch.optim.AdamW(layers.parameters(), weight_decay=0.01)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, STEPS, pct_start=0.1)
    for _ in range(STEPS):
        optimiser.zero_grad()
        loss(layers, rows[torch.randint(len(rows), (BATCH,), device="cuda")]).backward()
        nn.utils.clip_grad_norm_(layers.parameters(), 0.5)
        optimiser.step()
        schedule.step()
    fitted, unseen = (loss(layers, part).item() for part in (rows, held_out))
    print(f"{len(rows)} examples: loss {fitted:.4f}, held out {unseen:.4f}", file=sys.stderr)
    return layers


def literal(kind: str, values: Tensor) -> str:
    numbers = [f"{value:.4f}" for value in values.flatten().tolist()]
    lines = [", ".join(numbers[at : at + 8]) for at in range(0, len(numbers), 8)]
    joined = ",\n                  ".join(lines)
    return f"{kind}({joined})"


def shader(layers: nn.ModuleList) -> str:
    lines = [
        "// Written by benches/fit_cloud_light.py. Run that again if `surroundings_at` changes.\n",
        "fn squareplus(x: vec4f) -> vec4f {\n    return x + sqrt(x * x + 1.0);\n}\n",
        "// Two logarithms: of the radiance per lux that is scattered more than once, and of the",
        "// odds that the surroundings' light comes from above.",
        "fn fitted_light(measures: array<vec4f, 5>) -> vec2f {",
    ]
    inputs = [f"measures[{column}]" for column in range(MEASURES // 4)]
    for depth, layer in enumerate(layers):
        outputs = []
        for group, (bias, weights) in enumerate(zip(layer.bias.split(4), layer.weight.split(4))):
            terms = [literal(f"vec{len(bias)}f", bias)]
            for block, name in zip(weights.split(4, dim=1), inputs):
                terms.append(f"{literal(f'mat4x{len(bias)}f', block.T)} * {name}")
            total = "\n        + ".join(terms)
            outputs.append(f"layer{depth}_{group}")
            is_last = layer is layers[-1]
            lines.append(
                f"    return {total};" if is_last else f"    let {outputs[-1]} = squareplus({total});"
            )
        inputs = outputs
    return "\n".join([*lines, "}"])


def main() -> None:
    with ThreadPoolExecutor(12) as pool:
        rows = torch.cat(list(pool.map(lambda scene: examples(sys.argv[1], scene), scenes())))
    print(shader(fit(rows)))


if __name__ == "__main__":
    main()
