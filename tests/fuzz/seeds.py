"""Small files that use all that each parser reads."""
import base64
import json
import struct
from pathlib import Path

OBJ = "# a\nv 0 0 0 1 0 0\nv 4 0 0\nv 4 4 \\\n0\nv 2 1 0 1\nv 0 4 1e-400\nvn 0 0 1\nf 1/1/1 2//1 3 4 5\nf -1 -2 -3\nl 1 2\n"
STL = "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1,5 0 0\nvertex 0 1 0\nendloop\nendfacet\nend solid\n"
PLY = """ply
format {} 1.0
comment TextureFile a.tga
element vertex 3
property float x
property short y
property double z
element face 1
property list uchar int vertex_indices
property uchar red
property list uchar uchar texcoord
element tristrips 1
property list int8 int8 vertex_index
end_header
"""
PLY_VALUES = [0, 0, 0, 1, 0, 0, 0, 1, 0, 4, 0, 1, 2, 1, 9, 8, 0, 0, 1, 0, 1, 1, 0, 1, 5, 0, 1, 2, -1, 1]
SPLATS = "ply\nformat ascii 1.0\nelement vertex 2\n{}end_header\n0 0 0 1 -1 9\n1 nan 0 0 0 inf\n".format(
    "".join(f"property float {name}\n" for name in ("x", "y", "z", "f_dc_0", "f_dc_1", "f_dc_2"))
)
MTL = """newmtl a #1
Kd 0,5
Tr 0.2
map_Kd -s 2 2 -o 1 -clamp on -bm 1 C:\\x\\A.TGA # b
map_d b.tga
newmtl b
Kd 255 0 0
d -halo 0.5
map_d "a.tga"
\0mtllib a.mtl b.mtl
v 0 0 0
v 4 0 0
v 1 1 0
v 0 4 0
vt 0 \\
1
vt nan
vt 1
usemtl a #1
f 1/1 2/-1 3/3/1 4/1
usemtl B
f 1/1 2/1 3/3
f 1/2 2/9 3
"""
OFF = [
    "# a\nSTCNOFF\n3 1 1\n" + "".join(f"{x} {y} 0 0 0 1 9 9 9 1 0 0\n" for x, y in ((0, 0), (1, 0), (0, 1))) + "3 0 1 2\n0 1\n",
    "OFF4 2 0\n0 0 0\n4 0 0\n1 1 0\n0 4 0\n4 0 1 2 3 1 0,5 0\n2 0 1 7\n",
]
XYZ = [
    "Scan 1\n2\n1 2 3 -5 255 0 0\nnan 0 0 1 2 3 4\n1\n1 2 3 4 5 6 7 # a\n",
    "//X Y Z R G B\n1.5 2 3 0 0.5 1\n",
    'id;"Pos X (m)";y;z;r;g;b;a\nP1;"1,5";2;3;1;2;NA;4\n;;\n',
    "1,2,3,0,0,1,0.5,0.5,0.5\n4,5,6,0.6,0.8,0,1,1,1\n",
]
PCD = "# a\nVERSION .7\nFIELDS x y z _ rgba\nSIZE 4 8 2 1 4\nTYPE F F I U U\nCOUNT 1 1 1 2 1\nWIDTH 1\nHEIGHT 2\nDATA {}\n"


def pcd():
    # One byte as it is, and then a reference that repeats it 39 times.
    packed = b"\0\1\xe0\x1e\0"
    return [
        (PCD.format("ascii") + "1 2 3 0 0 4.2e+06\nnan 0 0 0 0 255\n").encode(),
        PCD.format("binary").encode() + struct.pack("<fdh2BI", 1, 2, 3, 0, 0, 255) * 2,
        PCD.format("binary_compressed").encode() + struct.pack("<II", len(packed), 40) + packed,
    ]


def vox():
    def numbers(*values):
        return struct.pack(f"<{len(values)}i", *values)

    def pairs(**entries):
        return numbers(len(entries)) + b"".join(numbers(len(text)) + text.encode() for pair in entries.items() for text in pair)

    def file(*chunks):
        body = b"".join(name + numbers(len(fields), 0) + fields for name, fields in chunks)
        return b"VOX " + numbers(200) + b"MAIN" + numbers(0, len(body)) + body

    model = [(b"SIZE", numbers(3, 4, 5)), (b"XYZI", numbers(2) + bytes([0, 1, 2, 1, 2, 3, 4, 9]))]
    scene = [
        (b"nTRN", numbers(0) + pairs() + numbers(1, -1, -1, 1) + pairs()),
        (b"nGRP", numbers(1) + pairs() + numbers(1, 2)),
        (b"nTRN", numbers(2) + pairs(_hidden="0") + numbers(3, -1, 0, 1) + pairs(_r="17", _t="1 -2 3", _f="0")),
        (b"nSHP", numbers(3) + pairs() + numbers(1, 0) + pairs(_f="0")),
        (b"LAYR", numbers(0) + pairs(_hidden="0") + numbers(-1)),
        (b"RGBA", bytes(range(256)) * 4),
    ]
    return [file((b"PACK", numbers(1)), *model), file(*model, *scene)]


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


def glb(buffer, **document):
    document = {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}], **document}
    document["buffers"] = [{"byteLength": len(buffer)}, *document.get("buffers", [])]
    text = json.dumps(document, separators=(",", ":")).encode()
    chunks = struct.pack("<I", len(text)) + b"JSON" + text + struct.pack("<I", len(buffer)) + b"BIN\0" + buffer
    return b"glTF" + struct.pack("<II", 2, 12 + len(chunks)) + chunks


def textured_gltf():
    image = b"\0\0\2".ljust(12, b"\0") + b"\2\0\1\0\x20\x28abc\1xyz\xff"
    views = [{"buffer": 0, "byteOffset": start, "byteLength": size} for start, size in ((0, 36), (36, 4), (40, len(image)))]
    sparse = {"count": 3, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 1}}
    transform = {"KHR_texture_transform": {"offset": [1, 0], "rotation": 1, "scale": [2, 3], "texCoord": 0}}
    color = {"baseColorFactor": [1, 0.5, 0, 1], "baseColorTexture": {"index": 0, "extensions": transform}}
    return glb(
        struct.pack("<9f4B", 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 2, 0) + image,
        nodes=[{"mesh": 0, "children": [1]}, {"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": False}}}],
        meshes=[{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": 0}, {"attributes": {"POSITION": 0}}]}],
        accessors=[{"bufferView": 0, "componentType": 5126, "type": kind, "count": 3} for kind in ("VEC3", "VEC2")]
        + [{"componentType": 5121, "type": "SCALAR", "count": 3, "sparse": sparse}],
        bufferViews=views,
        materials=[{"pbrMetallicRoughness": color, "alphaMode": "MASK", "alphaCutoff": 0.25}],
        textures=[{"source": 0, "sampler": 0}],
        samplers=[{"wrapS": 33071, "wrapT": 33648}],
        images=[{"bufferView": 2, "mimeType": "image/png"}],
    )


def compressed_gltf():
    """One triangle, as the encoders of Draco and of meshoptimizer give it."""
    draco = bytes.fromhex("445241434f020201010000000301000100000107ff011101ff0000010009030000000000803f0000000000000000000000000000803f00000000000000000000000000000000")
    vertices = bytes.fromhex("a00000013c000000ffff013c0000007e7d0000010c000000ff010c0000007e000000000000000000000000000000000000000000000000000000000000000000000000")
    indices = bytes.fromhex("e0f0007687566778a9866589689801690000")
    primitive = {"attributes": {"POSITION": 0}, "indices": 1}
    accessors = [{"componentType": 5126, "type": "VEC3", "count": 3}, {"componentType": 5125, "type": "SCALAR", "count": 3}]

    def meshopt_view(start, packed, stride, mode):
        extension = {"buffer": 0, "byteOffset": start, "byteLength": len(packed), "byteStride": stride, "count": 3, "mode": mode, "filter": "NONE"}
        return {"buffer": 1, "byteLength": 3 * stride, "extensions": {"EXT_meshopt_compression": extension}}

    return [
        glb(
            draco,
            extensionsRequired=["KHR_draco_mesh_compression"],
            meshes=[{"primitives": [{**primitive, "extensions": {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}}}]}],
            accessors=accessors,
            bufferViews=[{"buffer": 0, "byteLength": len(draco)}],
        ),
        glb(
            vertices + indices,
            extensionsRequired=["EXT_meshopt_compression"],
            meshes=[{"primitives": [primitive]}],
            accessors=[{**accessor, "bufferView": view} for view, accessor in enumerate(accessors)],
            bufferViews=[meshopt_view(0, vertices, 12, "ATTRIBUTES"), meshopt_view(len(vertices), indices, 4, "TRIANGLES")],
            buffers=[{"byteLength": 48, "extensions": {"EXT_meshopt_compression": {"fallback": True}}}],
        ),
    ]


def seeds():
    """Lists of files, by parser."""
    ply_text = PLY.format("ascii") + "0 0 0\n1 0 0\n0 1 0\n4 0 1 2 1 9 8 0 0 1 0 1 1 0 1\n5 0 1 2 -1 1\n"
    return {
        "binvox": [b"#binvox 1\ndim 8 8 8\ntranslate 0 1 2\nscale 1\ndata\n\x01\xff\x00\xff\x01\x02"],
        "gltf": [*gltf(), textured_gltf(), *compressed_gltf()],
        "mtl": [MTL.encode()],
        "obj": [OBJ.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-32-be")] + [XYZ[2].encode(), OFF[1].encode(), pcd()[0]],
        "off": [text.encode() for text in OFF],
        "pcd": pcd(),
        "ply": [ply_text.encode(), SPLATS.encode(), PLY.format("binary_big_endian").encode() + struct.pack(">" + "fhd" * 3 + "B4i10B6b", *PLY_VALUES)],
        "stl": [STL.encode(), b"COLOR=abcd".ljust(80) + struct.pack("<I12fH", 1, *range(12), 31)],
        "vox": vox(),
        "vxh": [path.read_bytes() for path in sorted(Path(__file__).parent.glob("../io/fixtures/*-*.vxh"))],
        "xyz": [text.encode() for text in XYZ],
    }
