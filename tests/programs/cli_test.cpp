#include <sstream>

#include "support/catch.hpp"
#include "support/grids.hpp"
#include "support/shell.hpp"

namespace voxhood::test {

TEST_CASE("voxelize reports the table as JSON", "[cli]") {
  const nlohmann::json report = Shell().json("voxhood voxelize cube.obj --voxel-size 0.5 --origin -1 0.25 0");
  const Statistics expected = statistics(
      voxelize(box_mesh({{}, {8, 8, 8}}).view(), {.space = {0.5, {-1, 0.25, 0}}, .backend = Backend::cpu}));
  CHECK(report.at("voxels") == 17 * 17 * 17 - 15 * 15 * 15);
  CHECK(report.at("min_voxel").dump() == "[2,-1,0]");
  CHECK(report.at("bytes") == expected.bytes);
  CHECK(report.at("load_factor") == expected.load_factor);
  CHECK(report.at("voxel_size") == 0.5);
  CHECK(report.at("backend").get<std::string>() == std::string(name_of(backend())));
  CHECK(std::stoull(report.at("digest").get<std::string>(), nullptr, 16) == expected.digest);
}

TEST_CASE("voxelize fits a resolution and writes CSV", "[cli]") {
  const Shell shell;
  CHECK(shell.json("voxhood voxelize cube.obj --resolution 8").at("voxels") == 8 * 8 * 8 - 6 * 6 * 6);
  CHECK(shell.json("voxhood voxelize cube.obj --resolution 010").at("voxels") == 10 * 10 * 10 - 8 * 8 * 8);
  CHECK(shell.json("voxhood voxelize cube.obj --resolution 2 -o out.csv").at("voxels") == 8);
  CHECK(shell.file("out.csv") == "x,y,z\n0,0,0\n0,0,1\n0,1,0\n0,1,1\n1,0,0\n1,0,1\n1,1,0\n1,1,1\n");
}

TEST_CASE("The tool lists a file's layers, keeps them where it can, and else says so", "[cli]") {
  const Shell shell;
  const std::string voxelize = "voxhood voxelize '" VOXHOOD_FIXTURES "/version2-layers.vxh' ";
  CHECK(shell.json(voxelize + "-o same.VXH").at("layers").at("bytes") == "uint8[3]");
  CHECK(shell.file("errors").empty());
  CHECK(shell.json("voxhood info same.VXH").at("layers").at("x") == "float32");
  CHECK(shell.json(voxelize + "--voxel-size 1 -o coarse.vxh").at("layers").size() == 1);
  CHECK_THAT(shell.file("errors"), says("coarse.vxh lacks the layer \"x\": resampling"));
  CHECK(shell.json(voxelize + "-o out.csv").at("layers").size() == 7);
  CHECK_THAT(shell.file("errors"), says("out.csv lacks the layer \"x\": its format"));
}

TEST_CASE("The tool says what it repaired, and warns of an empty solid", "[cli]") {
  const Shell shell;
  shell.write("turned.obj", shell.file("no_lid.obj") + "f 7 8 6 5\nf 1 3 4\n");
  CHECK(shell.json("voxhood voxelize turned.obj --voxel-size 1 --mode solid").at("voxels") == 512);
  CHECK_THAT(shell.file("errors"), says("doubled triangles: 1") && says("turned over: 2"));
  shell.write("flat.obj", "v 0 0 0\nv 8 0 0\nv 0 8 0\nf 1 2 3\n");
  CHECK(shell.json("voxhood voxelize flat.obj --voxel-size 1 --mode solid").at("voxels") == 0);
  CHECK_THAT(shell.file("errors"), says("its solid is empty"));
}

TEST_CASE("The tool refuses a grid that cannot fit, and a bad output path, before it builds", "[cli]") {
  const Shell shell;
  const std::string huge = "voxhood voxelize cube.obj --resolution 60000";
  CHECK_THAT(shell.refusal(huge), says("million bricks"));
  CHECK_THAT(shell.refusal(huge + " -o absent/out.vxh"), says("absent/out.vxh: cannot write"));
}

TEST_CASE("collide moves the second mesh", "[cli]") {
  const Shell shell;
  CHECK(shell.json("voxhood collide cube.obj cube.obj --voxel-size 1").at("voxels") == 386);
  CHECK(shell.json("voxhood collide cube.obj cube.obj --voxel-size 1 --offset -4 4 -4").at("voxels") == 24);
  CHECK(shell.json("voxhood collide cube.obj cube.obj --voxel-size 0.5 --offset 0 0 8").at("voxels") ==
        17 * 17);
}

TEST_CASE("info describes a mesh, a cloud and voxels", "[cli]") {
  const Shell shell;
  const nlohmann::json mesh = shell.json("voxhood info no_lid.obj");
  CHECK(mesh.at("triangles") == 10);
  CHECK(mesh.at("area") == 5 * 64);
  CHECK(mesh.at("open_edges") == 4);
  CHECK(mesh.at("max").dump() == "[8.0,8.0,8.0]");
  CHECK(shell.json("voxhood info cube.obj").at("open_edges") == 0);

  shell.write("cloud.obj", "v 0.999 0 0 1 0 0\nv -3 2 5 0 1 0\n");
  CHECK(shell.json("voxhood info cloud.obj").at("min").dump() == "[-3.0,0.0,0.0]");
  const nlohmann::json built = shell.json("voxhood voxelize cloud.obj --voxel-size 1 -o cloud.vxh");
  CHECK_THAT(shell.file("errors"), says("2 points"));
  const nlohmann::json voxels = shell.json("voxhood info cloud.vxh");
  CHECK(voxels.at("digest") == built.at("digest"));
  CHECK(voxels.at("colors") == true);
  CHECK(voxels.at("max").dump() == "[1.0,3.0,6.0]");
}

TEST_CASE("info counts the pieces of voxels, and weighs them in world units", "[cli]") {
  const Shell shell;
  shell.write("two.obj", "v 1.5 0.5 0.5\nv 3.5 2.5 0.5\n");
  CHECK(shell.json("voxhood voxelize two.obj --voxel-size 2 --origin 1 0 0 -o two.vxh").at("voxels") == 2);
  const nlohmann::json two = shell.json("voxhood info two.vxh");
  CHECK(two.at("pieces") == 2);
  CHECK(two.at("volume") == 16);
  CHECK(two.at("center_of_mass").dump() == "[3.0,2.0,1.0]");
  CHECK(two.at("inertia").at(0).at(1) == -16);
  CHECK(std::abs(two.at("inertia").at(2).at(2).get<double>() - (32 + 64.0 / 6)) < 1e-12);
  CHECK_THAT(shell.output("voxhood info two.vxh"), says("center_of_mass       [3.0,2.0,1.0]"));

  shell.write("flat.obj", "v 0 0 0\nv 8 0 0\nv 0 8 0\nf 1 2 3\n");
  CHECK(shell.json("voxhood voxelize flat.obj --voxel-size 1 --mode solid -o none.vxh").at("voxels") == 0);
  const nlohmann::json none = shell.json("voxhood info none.vxh");
  CHECK((none.at("pieces") == 0 && none.at("volume") == 0 && none.at("center_of_mass").is_null()));
  CHECK(none.at("inertia").dump() == "[[0.0,0.0,0.0],[0.0,0.0,0.0],[0.0,0.0,0.0]]");
}

TEST_CASE("Commands take voxels where they take a mesh", "[cli]") {
  const Shell shell;
  const auto field = [&](const std::string& arguments, const char* name = "voxels") {
    return shell.json("voxhood " + arguments).at(name);
  };
  const nlohmann::json digest = field("voxelize cube.obj --voxel-size 1 -o cube.vxh", "digest");
  CHECK(field("voxelize cube.vxh -o cube.binvox", "digest") == digest);
  CHECK(field("voxelize cube.binvox --resolution 9", "digest") == digest);
  CHECK(field("voxelize cube.vxh --voxel-size 1 --origin 3 -2 0") == 386);
  CHECK(field("voxelize cube.vxh --voxel-size 5") == 8);
  CHECK(field("collide cube.vxh cube.obj") == 386);
  const nlohmann::json fine = field("voxelize cube.obj --voxel-size 0.1 -o fine.binvox");
  CHECK(field("voxelize fine.binvox --voxel-size 0.1") == fine);
  CHECK(field("voxelize fine.binvox --voxel-size 0.1 --origin 1 0 0") == fine);
  CHECK(field("collide cube.obj cube.vxh --offset -4 4 -4") == 24);
  CHECK_THAT(shell.refusal("voxhood voxelize absent.obj --resolution 8 -o cube.txt"), says(".binvox"));
}

TEST_CASE("The tool says where it ran", "[cli]") {
  const std::string text = Shell().output("voxhood voxelize cube.obj --resolution 4");
  CHECK_THAT(text, says(why_no_cuda().empty() ? " cuda\n" : std::string(why_no_cuda())));
}

TEST_CASE("The tool's errors name their cause on standard error", "[cli]") {
  const auto [arguments, cause] = GENERATE(table<std::string, std::string>({
      {"voxelize cube.obj", "--resolution or --voxel-size"},
      {"voxelize cube.obj --resolution 8 --voxel-size 1", "excludes"},
      {"voxelize cube.obj --resolution 8 --origin 0 0 0", "--origin"},
      {"voxelize cube.obj --resolution -3", "resolution"},
      {"voxelize cube.obj --voxel-size 0", "voxel size"},
      {"voxelize cube.obj --voxel-size 1e-9", "cube.obj: triangle 0 has a vertex out of range"},
      {"voxelize cube.obj --resolution 2000000", "too large"},
      {"voxelize cube.obj --resolution 8 --backend tpu", "tpu"},
      {"voxelize cube.obj --resolution 8 --load-factor 2", "load factor"},
      {"voxelize absent.obj --resolution 8", "absent.obj"},
      {"collide cube.obj cube.obj --voxel-size 1 --offset 1 '' 3", "--offset"},
      {"collide cube.obj cube.obj --voxel-size 1 --offset nan 0 0", "--offset"},
      {"voxelize cube.obj --resolution 0x10", "decimal"},
      {"collide cube.obj cube.obj", "--voxel-size"},
  }));
  CHECK_THAT(Shell().refusal("voxhood " + arguments), says(cause));
}

TEST_CASE("The demo's meshes start apart and meet halfway", "[cli]") {
  std::istringstream text(
      Shell().output("voxhood-demo --frames 5 --resolution 64 --backend " + std::string(name_of(backend()))));
  std::vector<std::string> lines;
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  REQUIRE(lines.size() == 3 + 5);
  const auto shared_in = [&](std::size_t frame) {
    return std::stoi(lines[3 + frame].substr(lines[3 + frame].rfind(' ')));
  };
  CHECK(shared_in(0) < 20);
  CHECK(shared_in(2) > 200);
}

TEST_CASE("The tool takes a mode, and warns of a mesh that is not watertight", "[cli]") {
  const Shell shell;
  const auto voxels = [&](const std::string& arguments) {
    return shell.json("voxhood " + arguments).at("voxels");
  };
  CHECK(voxels("voxelize cube.obj --voxel-size 1 --mode filled") == 9 * 9 * 9);
  CHECK(voxels("voxelize cube.obj --resolution 50 --mode solid") == 50 * 50 * 50);
  CHECK(voxels("collide cube.obj cube.obj --voxel-size 1 --offset 2 3 4 --mode solid") == 6 * 5 * 4);
  CHECK(shell.file("errors").empty());

  CHECK(voxels("voxelize no_lid.obj --voxel-size 1 --mode solid") == 8 * 8 * 8);
  CHECK_THAT(shell.file("errors"), says("no_lid.obj") && says("4 open edges"));

  const nlohmann::json empty = shell.json("voxhood voxelize cube.obj --voxel-size 100 --mode solid");
  CHECK(empty.at("voxels") == 0);
  CHECK(empty.at("max_probe_distance") == 0);
  CHECK(empty.at("mode") == "solid");
  CHECK_THAT(shell.refusal("voxhood voxelize cube.obj --voxel-size 1 --mode hollow"),
             says("--mode") && says("thin"));
}

TEST_CASE("The benchmark times modes, instances, points, collisions and scaling, and soaks", "[bench]") {
  const std::string table = Shell().output(
      "voxhood-bench cube.obj --resolution 20 --queries 0 --modes --edits --instances 9 --points 5000 "
      "--collisions 900 --scaling --soak 100 --repeats 2 --ceiling-mib 0 --backend " +
      std::string(name_of(backend())));
  CHECK_THAT(table, says("filled") && says("carve") && says("9 instances") && says("5000 points") &&
                        says("camera rays") && says("times as long") && says("100 right frames"));
  CHECK_THAT(table, !says(" 0 overflows"));
}

TEST_CASE("The benchmark times the neighbour search on all its inputs", "[bench]") {
  const std::string table =
      Shell().output("voxhood-bench --neighbors --point-bits 9 --repeats 1 --ceiling-mib 0 --backend " +
                     std::string(name_of(backend())));
  CHECK_THAT(table, says("512 points, uniform") && says("clustered") && says("bytes a point") &&
                        says("packed lists") && says("nearest"));
}

TEST_CASE("The benchmark sets floats beside doubles", "[bench]") {
  const std::string table =
      Shell().output("voxhood-bench --precision 2000 --resolution 24 --repeats 1 --ceiling-mib 0 --backend " +
                     std::string(name_of(backend())));
  CHECK_THAT(table, says("camera rays, floats") && says("capsules, doubles") && says("neighbours, periodic"));
}

TEST_CASE("No sphere passes through the sample's moving bowl", "[cli]") {
  const std::string table = Shell().output("voxhood-spheres --spheres 300 --steps 200 --backend " +
                                           std::string(name_of(backend())));
  std::istringstream last_row(table.substr(table.rfind("  200 ")));
  int step = 0;
  int touching = 0;
  int passed = -1;
  last_row >> step >> touching >> passed;
  CHECK(touching > 100);
  CHECK(passed == 0);
}

TEST_CASE("The benchmark reports checked timings beside the machine's ceilings", "[bench]") {
  const Shell shell;
  const std::string table = shell.output(
      "voxhood-bench cube.obj --resolution 40 --queries 5000 --repeats 3 --ceiling-mib 1 "
      "--json out.json --backend " +
      std::string(name_of(backend())));
  CHECK_THAT(table, says("p99") && says("random reads") && says("cut solid: faces, 512 pieces"));
  const nlohmann::json report = nlohmann::json::parse(shell.file("out.json"));
  CHECK(report.at("ceilings").size() >= 2);
  const nlohmann::json& mesh = report.at("meshes").at(0);
  CHECK(mesh.at("voxels") == 40 * 40 * 40 - 38 * 38 * 38);
  const nlohmann::json& rebuild = mesh.at("timings").at(0);
  CHECK(rebuild.at("p99_ms").get<double>() >= rebuild.at("median_ms").get<double>());
}

TEST_CASE("The benchmark races every method, and times an update", "[bench]") {
  const Shell shell;
  const std::string table = shell.output(
      "voxhood-bench cube.obj --race --key-bits 10 --loads 0.5 0.95 --resolution 16 --queries 999 "
      "--repeats 2 --ceiling-mib 0 --json out.json --backend " +
      std::string(name_of(backend())));
  CHECK_THAT(table, says("erase 1%") && says("perfect hash on bricks"));
  const nlohmann::json races = nlohmann::json::parse(shell.file("out.json")).at("races");
  REQUIRE(races.size() == 3);
  CHECK(races[0].at("count") == 1024);
  CHECK(races[1].at("count") == 8 * 8 * 8 - 6 * 6 * 6);
  CHECK(races[2].at("count") == 16 * 16 * 16 - 14 * 14 * 14);
  CHECK(races[2].at("rows").size() == 3 * 2 + 5);
}

}  // namespace voxhood::test
