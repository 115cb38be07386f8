#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/shell.hpp"

namespace voxhood::test {
namespace {

/// A sheet of 4 by 2 voxels, whose TGA image is red on the left and transparent blue on the right.
void write_leaf(const Shell& shell) {
  shell.write("leaf.obj",
              "mtllib leaf.mtl\nv 0.25 0.25 0.5\nv 3.75 0.25 0.5\nv 3.75 1.75 0.5\nv 0.25 1.75 0.5\n"
              "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl leaf\nf 1/1 2/2 3/3 4/4\n");
  shell.write("leaf.mtl", "newmtl leaf\nKd 1 1 1\nmap_Kd leaf.tga\nmap_d leaf.tga\n");
  shell.write("leaf.tga",
              little_endian(0x020000U, 0U, 0U, 0x00010002U, std::uint16_t{0x0820}, 0xffff0000U, 0xffU));
}

std::vector<Color> colors_in(const std::string& vxh) {
  const ScratchFolder folder;
  folder.write("a.vxh", vxh);
  return read_attributes(io::read_voxels(folder.path() / "a.vxh")).colors;
}

}  // namespace

TEST_CASE("voxelize keeps an image's colours, and cuts out when asked", "[cli]") {
  const Shell shell;
  write_leaf(shell);
  CHECK(shell.json("voxhood info leaf.obj").at("images") == 1);
  CHECK(shell.json("voxhood voxelize leaf.obj --voxel-size 1").at("voxels") == 8);
  CHECK(shell.json("voxhood voxelize leaf.obj --voxel-size 1 --cut-out -o leaf.vxh").at("voxels") == 4);
  CHECK(shell.file("errors").empty());
  CHECK((colors_in(shell.file("leaf.vxh")) == std::vector(4, Color{255, 0, 0, 255})));
  CHECK(shell.json("voxhood collide leaf.obj cube.obj --voxel-size 1 --cut-out").at("voxels") == 4);
  CHECK(shell.json("voxhood voxelize leaf.obj --voxel-size 1 --first-triangle -o leaf.vxh").at("colors") ==
        false);
  shell.write("leaf.obj",
              "mtllib leaf.mtl\nv 0 0 0\nv 2 0 0\nv 0 2 0\nvt 0.75 0.5\nusemtl leaf\nf 1/1 2/1 3/1\n");
  CHECK(shell.json("voxhood voxelize leaf.obj --voxel-size 1 --cut-out").at("voxels") == 0);
  CHECK_THAT(shell.file("errors"), says("transparent everywhere"));
}

TEST_CASE("Names that are not ASCII work in arguments, in files and in messages", "[cli]") {
  const Shell shell;
  write_leaf(shell);
  // No one code page of Windows has all of these letters.
  shell.write("葉ü.obj", replaced(shell.file("leaf.obj"), "leaf.mtl", "лист.mtl"));
  shell.write("лист.mtl", replaced(shell.file("leaf.mtl"), "leaf.tga", "φύλλο.tga"));
  shell.write("φύλλο.tga", shell.file("leaf.tga"));
  CHECK(shell.json("voxhood voxelize 葉ü.obj --voxel-size 1 --cut-out -o é葉.vxh").at("voxels") == 4);
  CHECK(shell.file("errors").empty());
  CHECK(colors_in(shell.file("é葉.vxh")).size() == 4);
  CHECK_THAT(shell.refusal("voxhood info 無ß.obj"), says("無ß.obj: cannot read it"));

  // Old exporters write names in Latin-1, which is not valid UTF-8.
  shell.write("лист.mtl", "newmtl leaf\nmap_Kd gr\xfcn.tga\n");
  CHECK(shell.json("voxhood voxelize 葉ü.obj --voxel-size 1 -o é葉.vxh").at("voxels") == 8);
  CHECK_THAT(shell.file("errors"), says("not found"));
}

TEST_CASE("A cloud's voxel takes the mean of its points in linear light", "[cli]") {
  const Shell shell;
  shell.write("cloud.xyz", "x y z r g b\n0.2 0 0 0 77 255\n0.7 0 0 255 77 0\n");
  const auto colors_with = [&](const std::string& options) {
    CHECK(shell.json("voxhood voxelize cloud.xyz --voxel-size 1 -o cloud.vxh" + options).at("voxels") == 1);
    return colors_in(shell.file("cloud.vxh"));
  };
  CHECK((colors_with("") == std::vector{Color{188, 77, 188, 255}}));
  CHECK((colors_with(" --first-triangle") == std::vector{Color{0, 77, 255, 255}}));
}

TEST_CASE("A field keeps an image's colours, and a missing image is named", "[cli]") {
  const Shell shell;
  write_leaf(shell);
  CHECK(shell.json("voxhood field leaf.obj --sheet --voxel-size 1 -o leaf.ply").at("triangles") > 0);
  CHECK(std::ranges::count(mesh_in(shell.file("leaf.ply")).colors, Color{255, 0, 0, 255}) > 8);
  shell.write("leaf.mtl", "newmtl leaf\nmap_Kd gone.png\n");
  CHECK(shell.json("voxhood voxelize leaf.obj --voxel-size 1 -o leaf.vox").at("voxels") == 8);
  CHECK_THAT(shell.file("errors"), says("warning") && says("gone.png"));
}

TEST_CASE("voxelize merges faces in a mesh file", "[cli]") {
  const Shell shell;
  const std::string command = "voxhood voxelize cube.obj --voxel-size 1 --mode solid --merge-faces -o ";
  CHECK(shell.json(command + "merged.glb").at("voxels") == 512);
  CHECK(shell.json("voxhood info merged.glb").at("triangles") == 12);
  CHECK_THAT(shell.refusal(command + "merged.vox"), says("--merge-faces needs"));
}

}  // namespace voxhood::test
