#include <sstream>

#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/gltf_file.hpp"
#include "support/grids.hpp"
#include "support/shell.hpp"

namespace voxhood::test {
namespace {

using CsvRow = std::vector<std::string>;

/// The rows after the header, which must be the given one.
std::vector<CsvRow> csv_rows(const std::string& text, const std::string& header) {
  std::istringstream lines(text);
  std::string line;
  std::getline(lines, line);
  CHECK(line == header);
  std::vector<CsvRow> rows;
  while (std::getline(lines, line)) {
    std::istringstream cells(line);
    rows.emplace_back();
    for (std::string cell; std::getline(cells, cell, ',');) rows.back().push_back(cell);
  }
  return rows;
}

/// As "vf 3 012" or "ee 01 45", with the digits and the edges in ascending order.
std::string features_in(const CsvRow& row) {
  const bool has_face = row.at(0) == "vf";
  const std::string digits = row.at(1) + row.at(2) + row.at(3) + row.at(4);
  std::array parts{digits.substr(0, has_face ? 1 : 2), digits.substr(has_face ? 1 : 2)};
  for (std::string& part : parts) std::ranges::sort(part);
  if (!has_face) std::ranges::sort(parts);
  return row[0] + " " + parts[0] + " " + parts[1];
}

/// As OBJ or PLY, by the name.
void save_mesh(const Shell& shell, const std::string& name, const io::Mesh& mesh) {
  const ScratchFolder folder;
  io::write_mesh(mesh, folder.path() / name);
  shell.write(name, folder.read(name));
}

std::string stl_bytes_of(const io::Mesh& mesh) {
  const std::vector<Double3> corners = corners_of(mesh);
  std::string bytes = std::string(80, ' ') + little_endian(static_cast<std::uint32_t>(corners.size() / 3));
  for (std::size_t corner = 0; corner < corners.size(); ++corner) {
    const auto [x, y, z] = corners[corner];
    if (corner % 3 == 0) bytes += little_endian(0.0F, 0.0F, 0.0F);
    bytes += little_endian(static_cast<float>(x), static_cast<float>(y), static_cast<float>(z));
    if (corner % 3 == 2) bytes += little_endian(std::uint16_t{});
  }
  return bytes;
}

/// With a primitive for each half of the triangles, as for two materials, and no shared vertex.
std::string glb_bytes_of(const io::Mesh& mesh) {
  std::array<std::vector<float>, 2> halves;
  const std::vector<Double3> corners = corners_of(mesh);
  for (std::size_t corner = 0; corner < corners.size(); ++corner) {
    for (const double coordinate : {corners[corner].x, corners[corner].y, corners[corner].z}) {
      halves.at(corner / 3 % 2).push_back(static_cast<float>(coordinate));
    }
  }
  GltfFile file;
  file.json["nodes"][0]["mesh"] = 0;
  for (std::size_t half = 0; half < 2; ++half) {
    file.json["meshes"][0]["primitives"][half]["attributes"]["POSITION"] = file.add("VEC3", halves.at(half));
  }
  return file.glb();
}

io::Mesh flat_triangle() { return {{{-8, -8, 0}, {8, -8, 0}, {0, 8, 0}}, {0, 1, 2}}; }

/// Its first vertex is its lowest, and lies over the middle of flat_triangle.
io::Mesh spike_at(double height) {
  return {{{0, 0, height}, {1, 0, height + 4}, {-1, 0, height + 4}}, {0, 1, 2}};
}

}  // namespace

TEST_CASE("intersect lists the triangles that cross, within a mesh or between two", "[cli]") {
  const Shell shell;
  CHECK(shell.json("voxhood intersect cube.obj -o out.csv").at("pairs") == 0);
  CHECK(shell.file("out.csv") == "first,second\n");

  save_mesh(shell, "a.obj", joined(joined(spike_at(20), flat_triangle()), spike_at(-1)));
  const nlohmann::json report = shell.json("voxhood intersect a.obj -o out.csv");
  CHECK(report.at("pairs") == 1);
  CHECK(report.at("triangles") == 3);
  CHECK(shell.file("out.csv") == "first,second\n1,2\n");
  CHECK(shell.file("errors").empty());
  CHECK_THAT(shell.output("voxhood intersect a.obj --backend cpu"), says("pairs                1\n"));

  const auto level_at = [](double height) {
    return transformed(flat_triangle(), Transform::translation({0, 0, height}));
  };
  save_mesh(shell, "b.ply", joined(level_at(1), level_at(21)));
  CHECK(shell.json("voxhood intersect a.obj b.ply -o out.csv").at("pairs") == 2);
  CHECK(shell.file("out.csv") == "first,second\n0,1\n2,0\n");
}

TEST_CASE("intersect lists near features by the file's vertex numbers", "[cli]") {
  const Shell shell;
  const std::string name = GENERATE("near.obj", "near.ply");
  // Vertex 0 is unused. The spike's tip is 0.25 over the face, and the last edge passes 0.5 from its first.
  const io::Mesh unused{{{0, 0, 0.25}}, {}};
  const io::Mesh post{{{0, -8.5, -3}, {0, -8.5, 3}, {0, -12, 0}}, {0, 1, 2}};
  save_mesh(shell, name, joined(joined(joined(unused, flat_triangle()), spike_at(0.25)), post));
  const std::string command = "voxhood intersect " + name + " -o out.csv --margin ";

  const nlohmann::json report = shell.json(command + "0.5");
  CHECK(report.at("pairs") == 2);
  CHECK(report.at("vertex_face_pairs") == 1);
  CHECK(report.at("edge_edge_pairs") == 1);
  CHECK(report.at("min_distance") == 0.25);
  const std::vector<CsvRow> rows = csv_rows(shell.file("out.csv"), "kind,a,b,c,d,distance");
  REQUIRE(rows.size() == 2);
  CHECK(features_in(rows[0]) == "vf 4 123");
  CHECK(rows[0].at(5) == "0.25");
  CHECK(features_in(rows[1]) == "ee 12 78");
  CHECK(rows[1].at(5) == "0.5");

  CHECK(shell.json(command + "0.4").at("pairs") == 1);
  CHECK(shell.json(command + "0.2").at("min_distance").is_null());
}

TEST_CASE("intersect never prints a time of impact later than it is", "[cli]") {
  const Shell shell;
  // The spike falls by this much from a height of 1, so it lands at a time that no float holds.
  const double fall = GENERATE(1.25, 3.0, 3.5);
  const io::Mesh start = joined(flat_triangle(), spike_at(1));
  const io::Mesh end = joined(flat_triangle(), spike_at(1 - fall));
  save_mesh(shell, "start.ply", start);
  save_mesh(shell, "end.obj", end);
  const std::string command = "voxhood intersect start.ply --to end.obj -o out.csv";
  const double step = shell.json(command).at("safe_step");
  CHECK(step <= 1 / fall);
  CHECK(step > 0.99 / fall);

  TriangleIndex index({.backend = Backend::cpu});
  index.build_step(start.view(), end.vertices);
  const float found = TrianglePairFinder().safe_step(index);
  const std::vector<CsvRow> rows = csv_rows(shell.file("out.csv"), "kind,a,b,c,d,time,distance");
  REQUIRE(rows.size() == 1);
  CHECK(features_in(rows[0]) == "vf 3 012");
  CHECK(std::stod(rows[0].at(5)) == step);
  CHECK(std::stold(rows[0][5]) <= found);
  CHECK(std::stof(rows[0][5]) == found);

  const double with_margin = shell.json(command + " --margin 0.5").at("safe_step");
  CHECK(with_margin <= 0.5 / fall);
  CHECK(with_margin > 0.49 / fall);
  CHECK(shell.json("voxhood intersect start.ply --to start.ply").at("safe_step") == 1);
}

TEST_CASE("intersect moves either of two meshes, and says whose each feature is", "[cli]") {
  const Shell shell;
  save_mesh(shell, "floor.obj", flat_triangle());
  save_mesh(shell, "raised.obj", transformed(flat_triangle(), Transform::translation({0, 0, 2})));
  save_mesh(shell, "high.obj", spike_at(1));
  save_mesh(shell, "low.obj", spike_at(-1));
  const auto check_landing = [&](const std::string& arguments, double time, const std::string& meshes) {
    CAPTURE(arguments);
    const double step = shell.json("voxhood intersect -o out.csv " + arguments).at("safe_step");
    CHECK(step <= time);
    CHECK(step > 0.99 * time);
    const std::vector<CsvRow> rows =
        csv_rows(shell.file("out.csv"), "kind,a,b,c,d,time,distance,first_mesh,second_mesh");
    REQUIRE(rows.size() == 1);
    CHECK(features_in(rows[0]) == "vf 0 012");
    CHECK(rows[0].at(7) + rows[0].at(8) == meshes);
  };
  check_landing("high.obj floor.obj --to low.obj", 0.5, "AB");
  check_landing("floor.obj high.obj --b-to low.obj", 0.5, "BA");
  check_landing("floor.obj high.obj --to raised.obj --b-to low.obj", 0.25, "BA");
}

TEST_CASE("intersect welds STL and glTF, and suggests it for other files with seams", "[cli]") {
  const Shell shell;
  const io::Mesh ring = torus_mesh(3, 1, 8);
  shell.write("ring.STL", stl_bytes_of(ring));
  shell.write("ring.glb", glb_bytes_of(ring));
  save_mesh(shell, "soup.obj", mesh_in(stl_bytes_of(ring)));
  for (const std::string arguments :
       {"ring.STL", "ring.glb --margin 0.01", "soup.obj --weld --to ring.STL"}) {
    CAPTURE(arguments);
    const nlohmann::json report = shell.json("voxhood intersect " + arguments);
    CHECK(report.at("pairs") == 0);
    CHECK(report.at("welded_vertices") == ring.indices.size() - ring.vertices.size());
    CHECK(shell.file("errors").empty());
  }

  // Each triangle of the ring has a corner in common with twelve others.
  const std::size_t neighbors = ring.indices.size() / 3 * 12 / 2;
  CHECK(shell.json("voxhood intersect ring.STL --no-weld").at("pairs") == neighbors);
  CHECK(shell.file("errors").empty());
  CHECK(shell.json("voxhood intersect soup.obj").at("pairs") == neighbors);
  CHECK_THAT(shell.file("errors"), says("soup.obj") && says("use --weld"));
  CHECK(shell.json("voxhood intersect soup.obj --margin 0").at("min_distance") == 0);
  CHECK_THAT(shell.file("errors"), says("use --weld"));
}

TEST_CASE("intersect keeps the shared vertices of a PLY with face colours", "[cli]") {
  const Shell shell;
  shell.write(
      "square.ply",
      "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
      "element face 2\nproperty list uchar int vertex_indices\n"
      "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n"
      "0 0 0\n1 0 0\n1 1 0\n0 1 0\n3 0 1 2 255 0 0\n3 0 2 3 0 255 0\n");
  CHECK(shell.json("voxhood info square.ply").at("vertices") == 6);
  CHECK(shell.json("voxhood intersect square.ply").at("pairs") == 0);
}

TEST_CASE("intersect welds only the vertices that stay together, under the first one's number", "[cli]") {
  const Shell shell;
  // Its tip is off by a rounding error, as in the files of CAD programs.
  const io::Mesh below{{{-0.0, 0, -3e-16}, {0, 1, -4}, {0, -1, -4}}, {0, 1, 2}};
  shell.write("touching.stl", stl_bytes_of(joined(below, spike_at(0))));
  shell.write("apart.stl", stl_bytes_of(joined(below, spike_at(1))));
  CHECK(shell.json("voxhood intersect touching.stl").at("welded_vertices") == 1);
  CHECK(shell.json("voxhood intersect touching.stl --to apart.stl").at("welded_vertices") == 0);
  shell.write("close.stl", stl_bytes_of(joined(below, spike_at(1e-12))));
  CHECK(shell.json("voxhood intersect close.stl").at("welded_vertices") == 0);

  shell.write("three.stl", stl_bytes_of(joined(joined(below, spike_at(0)), flat_triangle())));
  CHECK(shell.json("voxhood intersect three.stl --margin 0.1 -o out.csv").at("pairs") == 1);
  CHECK(features_in(csv_rows(shell.file("out.csv"), "kind,a,b,c,d,distance").at(0)) == "vf 0 678");
}

TEST_CASE("intersect takes a next frame whose polygons split otherwise, but not other faces", "[cli]") {
  const Shell shell;
  const std::string square = "v 0 0 0\nv 4 0 0\nv 4 4 0\nv 0 4 0\nv 9 0 0\n";
  const std::string dart = replaced(square, "v 4 0 0", "v 1 2 0") + "f 1 2 3 4\n";
  REQUIRE(mesh_in(dart).indices != mesh_in(square + "f 1 2 3 4\n").indices);
  shell.write("square.obj", square + "f 1 2 3 4\n");
  shell.write("dart.obj", dart);
  CHECK(shell.json("voxhood intersect square.obj --to dart.obj").at("triangles") == 2);

  const auto refusal_of = [&](const std::string& next) {
    shell.write("next.obj", next);
    return shell.refusal("voxhood intersect square.obj --to next.obj");
  };
  CHECK_THAT(refusal_of(square + "f 1 2 3\nf 1 3 5\n"),
             says("next.obj: its triangle 1 has other corners") && says("faces of square.obj"));
  CHECK_THAT(refusal_of(square + "f 1 2 3\n"), says("1 triangles instead of 2"));
  CHECK_THAT(refusal_of(dart + "v 1 1 1\n"), says("6 vertices instead of 5"));
  CHECK_THAT(refusal_of(square), says("next.obj: it has points, but no faces"));
  CHECK_THAT(refusal_of(replaced(dart, "v 4 4 0", "v 4 4 1e31")),
             says("next.obj: vertex 2") && says("limit"));

  save_mesh(shell, "box.obj", box_mesh({{}, {1, 1, 1}}));
  save_mesh(shell, "mixed.obj", shuffled(box_mesh({{}, {1, 1, 1}}), 1));
  CHECK_THAT(shell.refusal("voxhood intersect box.obj --to mixed.obj"), says("has other corners"));
}

TEST_CASE("intersect refuses what cannot work, and keeps the old output", "[cli]") {
  const Shell shell;
  const std::string absent = "voxhood intersect absent.obj ";
  shell.write("out.csv", "old");
  CHECK_THAT(shell.refusal(absent + "-o out.csv"), says("absent.obj"));
  CHECK_THAT(shell.refusal(absent + "--margin -1 -o out.csv"), says("margin is -1"));
  CHECK_THAT(shell.refusal(absent + "--margin nan"), says("not a finite decimal number"));
  CHECK_THAT(shell.refusal(absent + "-o cube.obj"), says("cube.obj: use .csv"));
  CHECK_THAT(shell.refusal(absent + "-o absent/out.csv"), says("absent/out.csv: cannot write"));
  CHECK_THAT(shell.refusal(absent + "--b-to cube.obj"), says("--b-to requires b"));
  CHECK_THAT(shell.refusal(absent + "--weld --no-weld"), says("excludes"));
  CHECK(shell.json("voxhood voxelize cube.obj --resolution 4 -o cube.vxh").at("triangles") == 12);
  CHECK_THAT(shell.refusal("voxhood intersect cube.obj cube.vxh -o out.csv"),
             says("cube.vxh: it holds voxels"));
  CHECK(shell.file("out.csv") == "old");
}

TEST_CASE("The benchmark times the triangle index, also on hard input", "[bench]") {
  const std::string table = Shell().output(
      "voxhood-bench cube.obj --triangles --triangle-bits 7 --queries 100 --repeats 1 --ceiling-mib 0 "
      "--backend " +
      std::string(name_of(backend())));
  CHECK_THAT(table, says("split twice: 192 triangles") && says("safe step") && says("random needles"));
}

}  // namespace voxhood::test
