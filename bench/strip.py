"""Times a turntable whose frames are read back into NumPy arrays. Needs the Python module on PYTHONPATH."""

import argparse
import time
from statistics import median

from race import scene_argument

import tripod

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", type=scene_argument, help="PATH:EYE:TARGET")
    parser.add_argument("--env", default="studio")
    parser.add_argument("--frames", type=int, default=1500, help="the first is not counted (%(default)s)")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    scene, rates = options.scene, []
    with tripod.Renderer(eye=scene.eye, target=scene.target, env=options.env) as renderer:
        for _ in range(options.runs):
            frames = renderer.strip(scene.path, range(options.frames), turntable=360 * 60 / options.frames)
            times = [time.perf_counter() for frame in frames if frame["final"].size]
            rates.append((len(times) - 1) / (times[-1] - times[0]))
    print(f"{median(rates):.0f} frames a second ({min(rates):.0f} to {max(rates):.0f})")
