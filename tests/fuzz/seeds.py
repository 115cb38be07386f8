"""Small files that use all that each parser reads."""
import base64
import json
import struct
from pathlib import Path

OBJ = "# a\nv 0 0 0 1 0 0\nv 4 0 0\nv 4 4 \\\n0\nv 2 1 0 1\nv 0 4 1e-400\nvn 0 0 1\nf 1/1/1 2//1 3 4 5\nf -1 -2 -3\nl 1 2\n"
STL = "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1,5 0 0\nvertex 0 1 0\nendloop\nendfacet\nend solid\n"
PLY = """ply
format {} 1.0
comment a
element vertex 3
property float x
property short y
property double z
element face 1
property list uchar int vertex_indices
property uchar red
element tristrips 1
property list int8 int8 vertex_index
end_header
"""
PLY_VALUES = [0, 0, 0, 1, 0, 0, 0, 1, 0, 4, 0, 1, 2, 1, 9, 5, 0, 1, 2, -1, 1]


def gltf():
    buffer = struct.pack("<16f12B", 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 1, 2, 0, *[0] * 8)
    floats = [("VEC3", 3), ("VEC4", 3), ("SCALAR", 2), ("VEC4", 2), ("MAT4", 1)]
    accessors = [{"bufferView": 0, "componentType": 5126, "type": kind, "count": count} for kind, count in floats]
    accessors += [{"bufferView": 1, "componentType": 5121, "type": kind, "count": 3} for kind in ("SCALAR", "VEC4")]
    accessors[0]["sparse"] = {"count": 1, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 0}}
    attributes = {"POSITION": 0, "COLOR_0": 1, "JOINTS_0": 6, "WEIGHTS_0": 1}
    copies = {"EXT_mesh_gpu_instancing": {"attributes": {"ROTATION": 3}}}
    paths = ("rotation", "weights")
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"children": [1, 2], "scale": [1, 2, 3]}, {"mesh": 0, "skin": 0}, {"mesh": 0, "extensions": copies}],
        "meshes": [{"primitives": [{"attributes": attributes, "indices": 5, "mode": 4, "targets": [{"POSITION": 0}]}]}],
        "skins": [{"joints": [0, 1, 2]}, {"joints": [0], "inverseBindMatrices": 4}],
        "animations": [
            {
                "channels": [{"sampler": number, "target": {"node": 1, "path": path}} for number, path in enumerate(paths)],
                "samplers": [{"input": 2, "output": 3}, {"input": 2, "output": 2, "interpolation": "STEP"}],
            }
        ],
        "accessors": accessors,
        "bufferViews": [{"buffer": 0, "byteLength": 64}, {"buffer": 0, "byteOffset": 64, "byteLength": 12}],
        "buffers": [{"byteLength": len(buffer)}],
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    chunks = struct.pack("<I", len(text)) + b"JSON" + text + struct.pack("<I", len(buffer)) + b"BIN\0" + buffer
    document["buffers"][0]["uri"] = "data:;base64," + base64.b64encode(buffer).decode()
    return [b"glTF" + struct.pack("<II", 2, 12 + len(chunks)) + chunks, json.dumps(document, separators=(",", ":")).encode()]


def seeds():
    """Lists of files, by parser."""
    ply_text = PLY.format("ascii") + "0 0 0\n1 0 0\n0 1 0\n4 0 1 2 1 9\n5 0 1 2 -1 1\n"
    return {
        "binvox": [b"#binvox 1\ndim 8 8 8\ntranslate 0 1 2\nscale 1\ndata\n\x01\xff\x00\xff\x01\x02"],
        "gltf": gltf(),
        "obj": [OBJ.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-32-be")],
        "ply": [ply_text.encode(), PLY.format("binary_big_endian").encode() + struct.pack(">" + "fhd" * 3 + "B4iB6b", *PLY_VALUES)],
        "stl": [STL.encode(), b"COLOR=abcd".ljust(80) + struct.pack("<I12fH", 1, *range(12), 31)],
        "vxh": [path.read_bytes() for path in sorted(Path(__file__).parent.glob("../io/fixtures/*-*.vxh"))],
    }
