"""Grows a cherry tree in blossom on an island of moss, out of Gaussian splats: make_tree.py tree.ply [--detail N]"""

import argparse
from pathlib import Path

import numpy as np
from splat_file import Array, discs, unit, write_splats

SUN = unit(np.array([0.3, 0.9, -0.1]))
UP = np.array([0.0, 1, 0])
# The harmonic of degree 0, and the factor of those of degree 1.
CONSTANT, LINEAR = 0.28209479, 0.48860251


class Garden:
    def __init__(self, detail: float) -> None:
        # NumPy keeps this generator's stream the same in every version.
        self.random = np.random.RandomState(4)
        self.shape = np.random.RandomState(11)
        self.detail = detail
        self.parts: list[list[Array]] = []
        self.twigs: list[Array] = []

    def count(self, base: float) -> int:
        return max(int(base * self.detail), 1)

    def directions(self, count: int) -> Array:
        return unit(self.random.normal(size=(count, 3)))

    def add(self, positions: Array, axes: Array, size: list[float], colors: Array, glow: float = 0) -> None:
        """The last of `size` lies along `axes`. What glows grows brighter as the view turns towards the sun."""
        count = len(positions)
        scales = np.array(size) / self.detail**0.45 * np.exp(self.random.normal(0, 0.25, (count, 1)))
        harmonics = np.zeros((count, 4, 3))
        harmonics[:, 0] = (colors - 0.5) / CONSTANT
        harmonics[:, 1:] = np.outer(SUN[[1, 2, 0]] * [-1, 1, -1], [1, 0.8, 0.6]) * glow / LINEAR
        turns = discs(unit(axes), self.random.uniform(0, 2 * np.pi, count))
        self.parts.append([positions, scales, turns, self.random.uniform(0.6, 0.98, count), harmonics])

    def tint(self, dark: list[float], light: list[float], share: Array) -> Array:
        share = np.clip(share + self.random.normal(0, 0.1, len(share)), 0, 1)
        return np.asarray(dark + share[:, None] * (np.array(light) - dark))

    def branch(self, start: Array, heading: Array, length: float, radius: float, forks: int) -> None:
        count = self.count(9000 * length * (radius + 0.01))
        bend = self.shape.normal(0, 0.16, 3)
        along = self.random.uniform(0, 1.03, (count, 1))
        outward = unit(np.cross(heading, self.directions(count)))
        positions = start + length * (heading * along + bend * along**2) + outward * radius * (1 - 0.33 * along)
        colors = self.tint([0.12, 0.08, 0.09], [0.47, 0.34, 0.27], 0.4 + 0.5 * outward @ SUN)
        self.add(positions, heading + 2 * bend * along, [0.009, 0.009, 0.03], colors)
        end = start + length * (heading + bend)
        if forks < 2:
            self.twigs.append(end)
        side = unit(np.cross(heading, self.shape.normal(size=3)))
        for turn in 2 * np.pi * np.arange(3 if forks > 0 else 0) / 3:
            lean = side * np.cos(turn) + np.cross(heading, side) * np.sin(turn)
            onward = unit((heading + bend + 0.9 * lean) * [1, 0.8, 1] + 0.1 * UP)
            self.branch(end, onward, length * self.shape.uniform(0.55, 0.8), radius * 0.55, forks - 1)

    def shade(self, positions: Array) -> Array:
        """How much of the sun gets past the blossom."""
        light = np.ones(len(positions))
        for twig in self.twigs:
            ahead = (twig - positions) @ SUN
            miss = np.sum((twig - positions) ** 2, 1) - ahead**2
            light *= 1 - 0.45 * np.exp(-miss / 0.015) * np.clip(ahead / 0.2, 0, 1)
        return light

    def blossom(self) -> None:
        count = self.count(14000)
        outward = self.directions(count)
        reach = self.random.uniform(0.1, 1, (count, 1)) ** 0.5 * [0.19, 0.12, 0.19]
        positions = np.array(self.twigs)[self.random.randint(len(self.twigs), size=count)] + outward * reach
        light = 0.2 + 0.65 * self.shade(positions) + 0.2 * outward[:, 1]
        colors = self.tint([0.6, 0.24, 0.42], [1, 0.86, 0.9], light)
        self.add(positions, outward + self.directions(count), [0.015, 0.012, 0.003], colors, glow=0.06)

    def lawn(self, count: int) -> Array:
        radius, angle = self.random.uniform(0, 1, count) ** 0.5, self.random.uniform(0, 2 * np.pi, count)
        rim = radius * (1.7 + 0.12 * np.sin(3 * angle) + 0.06 * np.sin(7 * angle))
        return np.stack([rim * np.cos(angle), 0.2 * (1 - radius**2), rim * np.sin(angle)], 1)

    def island(self) -> None:
        for base, lean, size in [(3000, 0.1, [0.05, 0.05, 0.005]), (9000, 0.4, [0.005, 0.005, 0.03])]:
            places = self.lawn(self.count(base))
            colors = self.tint([0.08, 0.2, 0.15], [0.56, 0.7, 0.27], 0.1 + 0.75 * self.shade(places))
            self.add(places, UP + lean * self.directions(len(places)), size, colors, glow=0.05)
        petals = self.lawn(self.count(500)) + 0.04 * UP
        colors = self.tint([0.6, 0.36, 0.5], [1, 0.86, 0.9], self.shade(petals))
        self.add(petals, UP + 0.6 * self.directions(len(petals)), [0.014, 0.011, 0.002], colors)

        top = self.lawn(self.count(5000))
        crags = np.sin(5 * top[:, 0] + 2 * np.sin(4 * top[:, 2])) * np.sin(6 * top[:, 2])
        rock = top * [1, -3.5, 1] * (1 + np.outer(0.25 * crags, UP)) - 0.04 * UP
        colors = self.tint([0.13, 0.11, 0.14], [0.5, 0.42, 0.36], 0.35 + 0.2 * crags + 0.2 * top @ SUN)
        self.add(rock, 0.5 * top - UP + 0.4 * self.directions(len(rock)), [0.04, 0.04, 0.01], colors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--detail", type=float, default=1, help="multiplies the number of splats")
    arguments = parser.parse_args()
    if not 0 < arguments.detail <= 100:
        parser.error("--detail must be above 0, and at most 100")
    garden = Garden(arguments.detail)
    garden.branch(0.15 * UP, unit(np.array([0.12, 1, 0])), 0.85, 0.13, 4)
    garden.blossom()
    garden.island()
    write_splats(arguments.output, *(np.concatenate(arrays) for arrays in zip(*garden.parts, strict=True)))


if __name__ == "__main__":
    main()
