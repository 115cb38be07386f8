#include <numbers>

#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/grids.hpp"
#include "support/shell.hpp"

namespace voxhood::test {
namespace {

bool has_volume(const nlohmann::json& report, double volume, double tolerance = 0.01) {
  UNSCOPED_INFO("the volume is " << report.at("volume") << ", and should be " << volume);
  return std::abs(report.at("volume").get<double>() - volume) <= tolerance * volume;
}

/// Of a closed surface without handles.
int shells_in(const nlohmann::json& report) {
  return (report.at("vertices").get<int>() - report.at("triangles").get<int>() / 2) / 2;
}

std::string obj_of(const io::Mesh& mesh) {
  const ScratchFolder folder;
  io::write_mesh(mesh, folder.path() / "a.obj");
  return folder.read("a.obj");
}

/// The cube of side 8 with all points within this distance of it.
double grown_cube_volume(double by) {
  return 512 + 384 * by + 24 * std::numbers::pi * by * by + 4 * std::numbers::pi / 3 * by * by * by;
}

}  // namespace

TEST_CASE("field reports the field that it saves, and info reads it", "[cli]") {
  const Shell shell;
  const std::string command = "voxhood field cube.obj --voxel-size 0.5 --origin -1 0.25 0 --load-factor 0.5 ";
  const nlohmann::json report = shell.json(command + "--band 4.25 -o cube.vxh");
  CHECK(shell.file("errors").empty());
  const DistanceField expected = distance_field(
      box_mesh({{}, {8, 8, 8}}).view(),
      {.space = {0.5, {-1, 0.25, 0}}, .band = 4.25, .load_factor = 0.5, .backend = Backend::cpu});
  const Statistics table = statistics(expected.bricks());
  const std::size_t distances = read_layer<std::int16_t>(expected.bricks(), "distances").size();
  CHECK(report.at("band") == 4.25);
  CHECK(report.at("input_triangles") == 12);
  CHECK(report.at("bricks") == table.bricks);
  CHECK(report.at("distances") == distances);
  CHECK(report.at("bytes") == table.bytes + 2 * distances);

  const nlohmann::json info = shell.json("voxhood info cube.vxh");
  for (const char* const name : {"band", "encloses", "bytes", "digest", "voxel_size", "origin", "layers"}) {
    CHECK(info.at(name) == report.at(name));
  }
  CHECK_THAT(shell.output(command + "--band 4.25 --backend cpu"),
             says(report.at("digest").get<std::string>()));

  // The same table, with other distances.
  const nlohmann::json wider = shell.json(command + "--band 4.251");
  CHECK(wider.at("bytes") == report.at("bytes"));
  CHECK(wider.at("digest") != report.at("digest"));
}

TEST_CASE("field writes a closed surface at any offset, at once or from a saved field", "[cli]") {
  const Shell shell;
  const double offset = GENERATE(-0.4, 0.0, 0.4);
  const double volume = offset < 0 ? std::pow(8 + 2 * offset, 3) : grown_cube_volume(offset);
  const std::string by = " --offset " + std::to_string(offset);
  const nlohmann::json report = shell.json("voxhood field cube.obj --voxel-size 0.25 -o out.ply" + by);
  CHECK(has_volume(report, volume));
  const nlohmann::json file = shell.json("voxhood info out.ply");
  CHECK(file.at("open_edges") == 0);
  CHECK(file.at("vertices") == report.at("vertices"));
  CHECK(file.at("triangles") == report.at("triangles"));

  const std::string direct = shell.file("out.ply");
  CHECK(shell.json("voxhood field cube.obj --voxel-size 0.25 -o cube.vxh").at("band") == 3);
  CHECK(shell.json("voxhood field cube.vxh -o out.ply" + by).at("volume") == report.at("volume"));
  CHECK((shell.file("out.ply") == direct));
  CHECK(shell.json("voxhood field cube.vxh -o moved.vxh" + by).at("offset") == offset);
  CHECK(has_volume(shell.json("voxhood field moved.vxh -o out.obj"), volume));
}

TEST_CASE("A negative offset leaves no shell around buried faces", "[cli]") {
  const Shell shell;
  shell.write("two.obj", obj_of(joined(box_mesh({{}, {8, 8, 8}}), box_mesh({{4, 2, 2}, {12, 6, 6}}))));
  const nlohmann::json report =
      shell.json("voxhood field two.obj --voxel-size 0.25 --offset -0.3 -o out.ply");
  CHECK(shells_in(report) == 1);
  CHECK(has_volume(report, std::pow(7.4, 3) + 4 * 3.4 * 3.4));
}

TEST_CASE("field thickens a sheet, and warns of repairs and of an empty surface", "[cli]") {
  const Shell shell;
  const std::string command = "voxhood field no_lid.obj --voxel-size 0.25 ";
  CHECK(has_volume(shell.json(command + "-o out.ply"), 512));
  CHECK_THAT(shell.file("errors"), says("no_lid.obj is not watertight"));
  CHECK(has_volume(shell.json(command + "--sheet --thickness 4 -o out.ply"), 5 * 64, 0.1));
  CHECK(shell.file("errors").empty());
  CHECK(shell.json(command + "--sheet --thickness 0 -o out.ply").at("triangles") == 0);
  CHECK_THAT(shell.file("errors"), says("surface of no_lid.obj is empty"));
  CHECK(shell.json("voxhood field cube.obj --voxel-size 2 --offset -5").at("offset") == -5);
  CHECK_THAT(shell.file("errors"), says("is empty") && says("at this offset"));
}

TEST_CASE("field takes voxels and points, and keeps colours", "[cli]") {
  const Shell shell;
  io::Mesh red = box_mesh({{}, {8, 8, 8}});
  red.colors.assign(red.vertices.size(), {255, 0, 0, 255});
  shell.write("red.obj", obj_of(red));
  red.indices.clear();
  shell.write("cloud.obj", obj_of(red));
  CHECK(shell.json("voxhood voxelize red.obj --voxel-size 0.25 --mode solid -o grid.vxh").at("colors") ==
        true);
  CHECK(shell.json("voxhood field red.obj --voxel-size 0.25 -o field.vxh").at("colors") == true);

  const auto red_surface_of = [&](const std::string& input) {
    CAPTURE(input);
    nlohmann::json report = shell.json("voxhood field " + input + " -o out.ply");
    const io::Mesh surface = mesh_in(shell.file("out.ply"));
    CHECK((surface.colors == std::vector<Color>(surface.vertices.size(), {255, 0, 0, 255})));
    return report;
  };
  for (const char* const input : {"red.obj --resolution 32", "grid.vxh", "field.vxh", "field.vxh --band 5"}) {
    CHECK(has_volume(red_surface_of(input), 512, 0.02));
  }
  const nlohmann::json finer = red_surface_of("field.vxh --resolution 64");
  CHECK(std::abs(finer.at("voxel_size").get<double>() - 0.125) < 1e-3);
  CHECK(has_volume(finer, 512, 0.02));
  CHECK(shells_in(red_surface_of("cloud.obj --voxel-size 0.5 --sheet")) == 8);
  CHECK_THAT(shell.file("errors"), says("8 points") && says("--sheet and --thickness do not apply"));
}

TEST_CASE("voxelize and collide take a field's surface", "[cli]") {
  const Shell shell;
  CHECK(shell.json("voxhood field cube.obj --voxel-size 0.5 -o cube.vxh").at("encloses") == true);
  CHECK(shell.json("voxhood voxelize cube.vxh --mode solid").at("voxels") == 16 * 16 * 16);
  CHECK(shell.json("voxhood collide cube.obj cube.vxh --mode solid --offset 4 0 0").at("voxels") ==
        8 * 16 * 16);
  CHECK(shell.json("voxhood field cube.obj --voxel-size 1 --sheet --thickness 0 -o none.vxh").at("band") ==
        3);
  CHECK_THAT(shell.refusal("voxhood voxelize none.vxh"), says("none.vxh: its distance field has no surface"));
}

TEST_CASE("field refuses what cannot work, before it builds", "[cli]") {
  const Shell shell;
  const std::string absent = "voxhood field absent.obj --resolution 8 ";
  CHECK_THAT(shell.refusal(absent + "--band 1.5"), says("the band is 1.5; it must be from 2 to 32"));
  CHECK_THAT(shell.refusal(absent + "--band 33"), says("the band is 33"));
  CHECK_THAT(shell.refusal(absent + "--thickness -1"), says("thickness is -1"));
  CHECK_THAT(shell.refusal(absent + "--offset nan"), says("not a finite decimal number"));
  CHECK_THAT(shell.refusal(absent + "-o out.csv"),
             says("out.csv: a field or its surface can be written only as"));
  CHECK_THAT(shell.refusal(absent + "-o absent/out.vxh"), says("absent/out.vxh: cannot write"));
  CHECK_THAT(shell.refusal("voxhood field cube.obj"), says("--resolution or --voxel-size is required"));

  shell.write("out.vxh", "old");
  const std::string huge = "voxhood field cube.obj --voxel-size 0.0001 -o out.vxh ";
  CHECK_THAT(shell.refusal(huge + "--offset -0.00045"), says("inside the band") && says("--band 6"));
  CHECK_THAT(shell.refusal(huge + "--offset 1"), says("use larger voxels"));
  CHECK_THAT(shell.refusal(huge), says("cube.obj: ") && says("larger voxels"));
  CHECK_THAT(shell.refusal(huge + "--origin 1000 0 0"), says("cube.obj: "));
  CHECK(shell.file("out.vxh") == "old");
}

TEST_CASE("The benchmark times fields, with their memory", "[bench]") {
  const Shell shell;
  const std::string table = shell.output(
      "voxhood-bench cube.obj --fields --resolution 24 --queries 2000 --repeats 2 --ceiling-mib 0 "
      "--json out.json --backend " +
      std::string(name_of(backend())));
  CHECK_THAT(table, says("band 32") && says("split into 16") && says("extract") && says("camera rays"));
  const nlohmann::json rebuild =
      nlohmann::json::parse(shell.file("out.json")).at("sections")[0].at("timings")[3];
  CHECK(rebuild.at("name") == "at 24");
  CHECK(rebuild.at("bytes") == shell.json("voxhood field cube.obj --resolution 24").at("bytes"));
}

TEST_CASE("The benchmark times every shape against a field, and pairs of fields", "[bench]") {
  const std::string table = Shell().output(
      "voxhood-bench cube.obj --field-contacts 200 --resolution 24 --repeats 1 --ceiling-mib 0 --backend " +
      std::string(name_of(backend())));
  CHECK_THAT(table,
             says("200 spheres of 2") && says("hulls of 32") && says("sweep by 8") && says("face to face"));
}

}  // namespace voxhood::test
