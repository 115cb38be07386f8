#!/usr/bin/env python3
"""Writes the two closed meshes beside this file: knot.obj and pebble.obj."""
from math import cos, hypot, pi, sin
from pathlib import Path


def unit(vector):
    return [along / hypot(*vector) for along in vector]


def cross(a, b):
    return [a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)]


def knot(rings=240, sides=16, thickness=0.12):
    """A tube around a (2, 3) torus knot."""

    def centre(angle):
        radius = 0.55 + 0.25 * cos(3 * angle)
        return [radius * cos(2 * angle), radius * sin(2 * angle), 0.3 * sin(3 * angle)]

    def index(ring, side):
        return ring % rings * sides + side % sides

    vertices, quads = [], []
    for ring in range(rings):
        angle = 2 * pi * ring / rings
        along = unit([b - a for a, b in zip(centre(angle - 1e-4), centre(angle + 1e-4))])
        outward = unit(cross(along, [0, 0, 1]))
        across = cross(along, outward)
        for side in range(sides):
            c, s = cos(2 * pi * side / sides), sin(2 * pi * side / sides)
            vertices.append([p + thickness * (c * o + s * a) for p, o, a in zip(centre(angle), outward, across)])
            quads.append([index(ring, side), index(ring, side + 1), index(ring + 1, side + 1), index(ring + 1, side)])
    return vertices, quads


def pebble(cells=24):
    """A cube's faces, blown up into a lumpy ball."""
    numbers, quads = {}, []
    for axis in range(3):
        for sign in (-1, 1):
            for u in range(-cells, cells, 2):
                for v in range(-cells, cells, 2):
                    corners = [(sign * cells, u + du, v + dv) for du, dv in ((0, 0), (2, 0), (2, 2), (0, 2))]
                    quad = [numbers.setdefault(c[axis:] + c[:axis], len(numbers)) for c in corners]
                    quads.append(quad[::sign])
    vertices = []
    for x, y, z in map(unit, numbers):
        radius = 0.8 + 0.08 * sin(4 * x + 1) * cos(3 * y) + 0.05 * sin(6 * z + 2 * y)
        vertices.append([1.2 * radius * x, 0.9 * radius * y, 0.7 * radius * z])
    return vertices, quads


for shape in (knot, pebble):
    vertices, quads = shape()
    lines = ["# Made by make_assets.py"] + ["v %.5f %.5f %.5f" % tuple(vertex) for vertex in vertices]
    for a, b, c, d in quads:
        lines += [f"f {a + 1} {b + 1} {c + 1}", f"f {a + 1} {c + 1} {d + 1}"]
    Path(__file__).with_name(f"{shape.__name__}.obj").write_text("\n".join(lines) + "\n")
