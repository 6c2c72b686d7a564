"""`scan` on real photos and sensor readings: how many cubes it gets right, and how fast.

The folder has `photos.jsonl` and `readings.jsonl`. Cubes are compared up to a rotation and a renaming of
colours. With Pillow, each set of photos is also shuffled, turned and enlarged to two megapixels.
"""

import importlib
import importlib.util
import json
import math
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

import harness


def holds(cube: str) -> list[str]:
    """The stickers in each of the 24 ways to hold the cube."""
    size = math.isqrt(len(cube) // 6)

    def turned(face: str, quarters: int) -> str:
        once = "".join(
            face[(size - 1 - column) * size + row] for row in range(size) for column in range(size)
        )
        return turned(once, quarters - 1) if quarters else face

    found = [tuple(cube[at : at + size * size] for at in range(0, len(cube), size * size))]
    for up, right, front, down, left, back in found:
        x = (front, turned(right, 1), down, turned(back, 2), turned(left, 3), turned(up, 2))
        y = (turned(up, 1), back, right, turned(down, 3), front, left)
        found += [hold for hold in {x, y} if hold not in found]
    return ["".join(hold) for hold in found]


def is_same(truth: str, cube: str) -> bool:
    return len(truth) == len(cube) and any(len(set(zip(truth, it, strict=True))) == 6 for it in holds(cube))


def timed(command: Sequence[object], rounds: int) -> tuple[float, str]:
    """The median seconds of a whole process, which may fail, and its output."""
    seconds = []
    for _ in range(rounds):
        start = time.perf_counter()
        done = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False)
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds), done.stdout


def scan(turnwise: Path, job: str, cases: Sequence[tuple[dict[str, Any], Sequence[object]]]) -> list[float]:
    times, right, sure = [], 0, 0
    for case, words in cases:
        seconds, output = timed([turnwise, "scan", "--json", *words], 3)
        answer = json.loads(output)
        is_right, is_sure = (
            is_same(case["facelets"], answer.get("facelets", "")),
            answer.get("uncertain") == [],
        )
        if not (is_right and is_sure):
            why = answer.get("error") or answer.get("doubts") or "called sure"
            print(f"  {case['id']}: {'right' if is_right else 'WRONG'}, {why}")
        times, right, sure = [*times, seconds], right + is_right, sure + is_sure
    speed = f"mean {1000 * statistics.mean(times):.1f} ms, worst {1000 * max(times):.1f} ms"
    print(f"{job}: {right} of {len(cases)} right, {sure} sure; {speed}", flush=True)
    return times


def enlarged(photos: Sequence[Path], folder: Path, random: Random) -> list[Path]:
    folder.mkdir()
    for number, photo in enumerate(random.sample(photos, 6)):
        image = importlib.import_module("PIL.Image").open(photo).convert("RGB")
        scale = math.sqrt(2e6 / (image.width * image.height))
        image = image.resize((round(image.width * scale), round(image.height * scale)))
        image.rotate(90 * random.randrange(4), expand=True).save(folder / f"{number}.jpg", quality=90)
    return sorted(folder.iterdir())


def main() -> None:
    parser = harness.arguments(__doc__, ["rubiks-color-resolver"])
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    sets, readings = (
        [json.loads(line) for line in (options.folder / f"{name}.jsonl").read_text().splitlines()]
        for name in ("photos", "readings")
    )
    with tempfile.TemporaryDirectory() as name:
        scratch, random = Path(name), Random(1)
        photos = [(case, [options.folder / photo for photo in case["photos"]]) for case in sets]
        scan(options.turnwise, "photos", photos)
        if importlib.util.find_spec("PIL"):
            large = [
                (case, enlarged(paths, scratch / str(at), random)) for at, (case, paths) in enumerate(photos)
            ]
            scan(options.turnwise, "shuffled, turned and at 2 megapixels", large)

        files = [scratch / f"{number}.json" for number in range(len(readings))]
        for case, file in zip(readings, files, strict=True):
            file.write_text(json.dumps(case["rgb"]))
        cases = [(case, ["--rgb", file]) for case, file in zip(readings, files, strict=True)]
        ours = scan(options.turnwise, "readings", cases)
        if options.rubiks_color_resolver:
            ratios, theirs = [], []
            for case, file, own in zip(readings, files, ours, strict=True):
                each = len(case["rgb"]) // 6
                listed = [rgb for face in (0, 4, 2, 1, 5, 3) for rgb in case["rgb"][face * each :][:each]]
                file.write_text(json.dumps(dict(enumerate(listed, 1))))
                seconds, output = timed([options.rubiks_color_resolver, "--filename", file], 3)
                assert is_same(case["facelets"], output.split()[-1]), case["id"]
                ratios.append(seconds / own)
                theirs.append(seconds)
            row = f"the peer: mean {1000 * statistics.mean(theirs):.0f} ms, worst {1000 * max(theirs):.0f} ms"
            print(f"{row}; we are {sum(theirs) / sum(ours):.1f} times faster, and at least {min(ratios):.1f}")


if __name__ == "__main__":
    main()
