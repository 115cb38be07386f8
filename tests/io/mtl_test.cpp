#include <sys/stat.h>

#include <cmath>
#include <numbers>
#include <random>

#include "io/warned_mesh.hpp"
#include "support/catch.hpp"

namespace voxhood::test {
namespace {

constexpr const char* kMappedTriangle =
    "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0.25 1\nusemtl a\nf 1/1 2/2 3/3\n";

std::string plain_tga() { return tga_row({{9, 8, 7, 255}, {1, 2, 3, 255}}); }

WarnedMesh triangle_with(const std::string& statements, WarnedMesh::Files files = {{"a.tga", plain_tga()}}) {
  files.insert(files.begin(), {{"a.obj", kMappedTriangle}, {"a.mtl", "newmtl a\n" + statements + "\n"}});
  return WarnedMesh(files);
}

/// By the formula of the sRGB standard.
std::array<long, 3> srgb_bytes_of(const Material& material) {
  const auto byte = [&](std::size_t part) {
    const double light = material.color.at(part);
    return std::lround(255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055));
  };
  return {byte(0), byte(1), byte(2)};
}

}  // namespace

TEST_CASE("Kd is in sRGB, however the MTL file is saved", "[io]") {
  const std::string mtl =
      GENERATE("newmtl Material #25\nKd 0.5 0.2 1\n", "newmtl material #25 # a\nkd 0,5 0,2 1.1\n",
               "newmtl Material #25\nKd 128 51 255 # a\n");
  const std::string obj = replaced(kMappedTriangle, "usemtl a", "usemtl Material #25");
  for (const std::string& saved : ways_to_save(mtl)) {
    CAPTURE(saved);
    const bool has_tabs = saved.find('\t') != std::string::npos;
    const WarnedMesh mesh({{"a.obj", has_tabs ? replaced(obj, " ", " \t") : obj}, {"a.mtl", saved}});
    CHECK(srgb_bytes_of(mesh.material_of(0)) == std::array<long, 3>{128, 51, 255});
    CHECK((mesh.warnings.empty() && mesh.appearance.tex_coords.empty()));
  }
  CHECK(srgb_bytes_of(triangle_with("Kd 0.2").material_of(0)) == std::array<long, 3>{51, 51, 51});
}

TEST_CASE("Faces take their materials from several MTL files", "[io]") {
  const std::string libraries = GENERATE("mtllib my a.mtl b.mtl\n", "mtllib .\\B.MTL\nmtllib \"my a.mtl\"\n");
  const WarnedMesh mesh(
      {{"a.obj",
        "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3\nusemtl b\nf 1 2 3 4\nusemtl a\nf 1 2 3\n" + libraries},
       {"my a.mtl", "newmtl a\nKd 1 0 0\nnewmtl unused\nmap_Kd absent.png\n"},
       {"b.mtl", "newmtl b\nKd 0 0 1\n"}});
  CHECK(mesh.warnings.empty());
  CHECK(mesh.material_of(0) == Material{});
  CHECK(mesh.material_of(2).color == std::array<float, 4>{0, 0, 1, 1});
  CHECK(mesh.material_of(3).color == std::array<float, 4>{1, 0, 0, 1});
}

TEST_CASE("An image is found under the name that another machine gave it", "[io]") {
  const auto [written, stored] = GENERATE(table<std::string, std::string>({
      {"my wood.tga", "m/my wood.tga"},
      {"-bm 1 -s 1 1 -blendu on -mm 0 1 01.tga # a", "m/01.tga"},
      {"\"maps\\\\Wood.TGA\"", "m/Maps/wood.tga"},
      {"C:\\Users\\me\\maps\\wood.tga", "m/maps/wood.tga"},
      {"/nowhere/me/wood.tga", "m/wood.tga"},
      {"..\\Maps\\wood.tga", "maps/wood.tga"},
      {"wood.tga", "m/Textures/wood.tga"},
      {"wood.tga", "textures/wood.tga"},
  }));
  const WarnedMesh mesh({{"m/a.obj", kMappedTriangle},
                         {"m/a.mtl", "newmtl a\nKd 0 0 0\nmap_Kd " + written},
                         {stored, plain_tga()}});
  CHECK(mesh.warnings.empty());
  const Material& material = mesh.material_of(0);
  REQUIRE(material.image.width == 2);
  CHECK(material.image.texels[1] == Color{1, 2, 3, 255});
  CHECK((material.color == Material{}.color && material.alpha_mode == AlphaMode::opaque));
  CHECK(mesh.image_place(2) == TexCoord{0.25F, 0});
}

TEST_CASE("A map's scale and offset act while v runs upwards", "[io]") {
  const WarnedMesh mesh = triangle_with("map_Kd -o 0.5 0.25 -clamp on -s 2 3 1 a.tga");
  CHECK(mesh.image_place(0) == TexCoord{0.5F, 1 - 0.25F});
  CHECK(mesh.image_place(2) == TexCoord{1, 1 - 3.25F});
  CHECK(mesh.material_of(0).wrap_v == Wrap::clamp);
}

TEST_CASE("Each corner of a concave face keeps its texture coordinate", "[io][property]") {
  const int count = GENERATE(4, 7, 40);
  std::mt19937 random(static_cast<std::uint32_t>(count));
  std::string obj = "mtllib a.mtl\nusemtl a\nvt 9 9\n";
  std::string face = "f";
  for (int corner = 0; corner < count; ++corner) {
    const double radius = std::uniform_real_distribution(100.0, 900.0)(random);
    const double angle = 2 * std::numbers::pi * corner / count;
    const std::string place = std::to_string(std::lround(radius * std::cos(angle))) + " " +
                              std::to_string(std::lround(radius * std::sin(angle)));
    obj.append("v ").append(place).append(" 0\nvt ").append(place).append("\n");
    face += " " + std::to_string(corner + 1) + "/" +
            std::to_string(corner % 2 == 0 ? corner + 2 : corner - count) + "/1";
  }
  const WarnedMesh mesh(
      {{"a.obj", obj + face + "\nvt 9 9\n"}, {"a.mtl", "newmtl a\nmap_Kd a.tga"}, {"a.tga", plain_tga()}});
  CHECK(std::ssize(mesh.vertices) == count);
  for (std::size_t corner = 0; corner < mesh.indices.size(); ++corner) {
    const Double3 vertex = mesh.vertices[mesh.indices[corner]];
    REQUIRE(mesh.image_place(corner) ==
            TexCoord{static_cast<float>(vertex.x), static_cast<float>(1 - vertex.y)});
  }
}

TEST_CASE("Opacity blends, and never makes a whole material vanish", "[io]") {
  const auto [statements, alpha] = GENERATE(table<std::string, float>({{"d 0.25", 0.25F},
                                                                       {"Tr 0.25", 0.75F},
                                                                       {"d 1\nTr 0.5", 1},
                                                                       {"Tr 0\nd 0.5", 0.5F},
                                                                       {"d 0", 1},
                                                                       {"Tr 1", 1}}));
  const Material material = triangle_with("Kd 1 0 0\n" + statements).material_of(0);
  CHECK(material.color[3] == alpha);
  CHECK(material.alpha_mode == (alpha < 1 ? AlphaMode::blend : AlphaMode::opaque));
}

TEST_CASE("An image's alpha or an alpha map cuts holes", "[io]") {
  const WarnedMesh::Files images{{"a.tga", plain_tga()},
                                 {"leaf.tga", tga_row({{9, 8, 7, 0}, {1, 2, 3, 255}})},
                                 {"grey.tga", tga_row({{0, 0, 0, 255}, {255, 255, 255, 255}})},
                                 {"zeros.tga", tga_row({{9, 8, 7, 0}})}};
  for (const char* maps : {"map_Kd leaf.tga", "map_Kd leaf.tga\nmap_d LEAF.tga",
                           "map_Kd a.tga\nmap_d grey.tga", "map_Kd a.tga\nmap_d leaf.tga"}) {
    const WarnedMesh mesh = triangle_with(maps, images);
    const Material& material = mesh.material_of(0);
    REQUIRE(material.alpha_mode == AlphaMode::mask);
    CHECK((material.image.texels[0] == Color{9, 8, 7, 0} && material.image.texels[1] == Color{1, 2, 3, 255}));
    CHECK(mesh.appearance.texels.size() == 1);
  }
  CHECK(triangle_with("map_Kd zeros.tga\nd 0.5", images).material_of(0).alpha_mode == AlphaMode::opaque);
  const Material fence = triangle_with("Kd 1 0 0\nmap_d grey.tga", images).material_of(0);
  CHECK((fence.alpha_mode == AlphaMode::mask && fence.color == std::array<float, 4>{1, 0, 0, 1}));
}

TEST_CASE("Materials share an image, and vertex colours replace Kd", "[io]") {
  const WarnedMesh mesh(
      {{"a.obj",
        replaced(kMappedTriangle, "v 0 0 0", "v 0 0 0 1 0 0") + "usemtl b\nf 1/1 2/1 3/1\nusemtl c\nf 1 2 3"},
       {"a.mtl", "newmtl a\nmap_Kd a.tga\nnewmtl b\nmap_Kd -s 2 ./A.tga\nnewmtl c\nKd 0.8 0.8 0.8"},
       {"a.tga", plain_tga()}});
  CHECK(mesh.appearance.texels.size() == 1);
  CHECK(mesh.material_of(0).image == mesh.material_of(1).image);
  CHECK(mesh.material_of(2) == Material{});
}

TEST_CASE("One grey on all vertices does not darken an image", "[io]") {
  const std::string obj = "mtllib a.mtl\nv 0 0 0 192 192 192\nvt 0 0\nusemtl a\nf 1/1 1/1 1/1\n";
  const WarnedMesh::Files files{{"a.obj", obj}, {"a.mtl", "newmtl a\nmap_Kd a.tga"}, {"a.tga", plain_tga()}};
  CHECK(WarnedMesh(files).colors.at(0) == Color{255, 255, 255, 255});
  CHECK(WarnedMesh(files, {.reads_materials = false}).colors.at(0) == Color{192, 192, 192, 255});
}

TEST_CASE("Whatever is wrong with the materials is a warning that names it", "[io]") {
  const auto [old, fresh, warning] = GENERATE(table<std::string, std::string, std::string>({
      {"mtllib a.mtl", "mtllib a.mtl lost one.mtl", "\"lost one.mtl\" was not found"},
      {"mtllib a.mtl", "mtllib a.tga", "\"a.tga\" is left out: line 1"},
      {"usemtl a", "usemtl b", "the material \"b\" is in no"},
      {"map_Kd a.tga", "map_Kd b\xc3\xa4r.png", "the image \"b\xc3\xa4r.png\" was not found"},
      {"map_Kd a.tga", "map_Kd a.obj", "the image \"a.obj\" is left out"},
      {"Kd 1 0 0", "Kd 1 nan 0", "line 2: \"Kd 1 nan 0\""},
      {"vt 1 0", "vt 1e39 0", "line 9: the face refers to a `vt`"},
      {"vt 1 0", "vt", "line 9: the face refers to a `vt`"},
      {"3/3", "3/4294967297", "line 9: the face refers to a `vt`"},
      {"3/3", "3/-4", "line 9: the face refers to a `vt`"},
      {"3/3", "3//3", "1 triangle without texture coordinates"},
  }));
  const WarnedMesh::Files files{{"a.obj", replaced(kMappedTriangle, old, fresh)},
                                {"a.mtl", replaced("newmtl a\nKd 1 0 0\nmap_Kd a.tga", old, fresh)},
                                {"a.tga", plain_tga()}};
  const WarnedMesh mesh(files);
  CHECK_THAT(mesh.warnings, says("a.obj: ") && says(warning));
  CHECK(mesh.indices == std::vector<std::uint32_t>{0, 1, 2});
  const WarnedMesh bare(files, {.reads_materials = false});
  CHECK((bare.warnings.empty() && bare.appearance.materials.empty()));
}

TEST_CASE("Without its image a material has its Kd, unless that is black", "[io]") {
  CHECK(triangle_with("Kd 1 0 0\nmap_Kd lost.png").material_of(0).color == std::array<float, 4>{1, 0, 0, 1});
  CHECK(triangle_with("Kd 0 0 0\nmap_Kd lost.png").appearance.materials.empty());
}

#ifndef _WIN32
TEST_CASE("A pipe is not opened as an MTL file, and a warning can refuse the model", "[io]") {
  const ScratchFolder folder;
  folder.write("a.obj", kMappedTriangle);
  REQUIRE(mkfifo((folder.path() / "a.mtl").c_str(), 0600) == 0);
  CHECK_THROWS_WITH(io::read_mesh(folder.path() / "a.obj",
                                  {.on_warning = [](const std::string& words) { throw Error(words); }}),
                    says("\"a.mtl\" was not found"));
}
#endif

}  // namespace voxhood::test
