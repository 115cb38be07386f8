#include <stb_image.h>

#include <glm/glm.hpp>
#include <memory>
#include <ranges>

#include "support/gltf_file.hpp"
#include "support/shell.hpp"

namespace voxhood::test {
namespace {

constexpr glm::ivec2 kSize{400, 200};

/// A run of the viewer with no display.
class Shot {
 public:
  explicit Shot(const std::string& arguments, const Shell& shell = Shell()) {
    summary_ =
        shell.output("voxhood-view --headless --screenshot shot.png --size 400x200 --backend " +
                     std::string(name_of(backend())) +
                     (arguments.find(".vxh") == std::string::npos ? " --resolution 48 " : " ") + arguments);
    const std::string file = shell.file("shot.png");
    glm::ivec2 size{};
    pixels_.reset(stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(file.data()),
                                        static_cast<int>(file.size()), &size.x, &size.y, nullptr, 3));
    REQUIRE(size == kSize);
  }

  /// The rest of a line of its output.
  [[nodiscard]] std::string said(const std::string& name) const {
    const std::size_t line = summary_.find("\n" + name + ": ");
    REQUIRE(line != std::string::npos);
    const std::size_t start = line + name.size() + 3;
    return summary_.substr(start, summary_.find('\n', start) - start);
  }

  [[nodiscard]] glm::ivec3 at(int x, int y) const {
    const stbi_uc* const pixel = pixels_.get() + std::ptrdiff_t{3} * (y * kSize.x + x);
    return {pixel[0], pixel[1], pixel[2]};
  }

  /// How many pixels between the panels look different in another.
  [[nodiscard]] int difference(const Shot& other) const {
    int count = 0;
    for (int y = 0; y < kSize.y; ++y) {
      for (int x = 165; x < 215; ++x) {
        count += glm::distance(glm::vec3(at(x, y)), glm::vec3(other.at(x, y))) > 12 ? 1 : 0;
      }
    }
    return count;
  }

  /// How many pixels between the panels have the magenta of a self-intersection.
  [[nodiscard]] int lit_pixels() const {
    int count = 0;
    for (int y = 0; y < kSize.y; ++y) {
      for (int x = 165; x < 215; ++x) count += std::min(at(x, y).r, at(x, y).b) > at(x, y).g + 50 ? 1 : 0;
    }
    return count;
  }

 private:
  std::string summary_;
  std::unique_ptr<stbi_uc, void (*)(void*)> pixels_{nullptr, stbi_image_free};
};

/// Each triangle has vertices of its own.
std::string stl_of(const io::Mesh& mesh) {
  std::string text = "solid\n";
  for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
    text += "facet normal 0 0 0\nouter loop\n";
    for (std::size_t corner = first; corner < first + 3; ++corner) {
      const Double3& at = mesh.vertices[mesh.indices[corner]];
      text +=
          "vertex " + std::to_string(at.x) + " " + std::to_string(at.y) + " " + std::to_string(at.z) + "\n";
    }
    text += "endloop\nendfacet\n";
  }
  return text + "endsolid\n";
}

}  // namespace

TEST_CASE("The viewer draws the same voxels from each table, and in each shader stage", "[viewer]") {
  const Shot first("--color normal --shader fragment");
  CHECK(std::stoi(first.said("shared voxels")) > 0);
  CHECK(first.difference(Shot("--color normal --shader compute")) < 10);
  const Shot perfect("--color normal --table perfect");
  CHECK(perfect.said("table") == "perfect");
  CHECK(perfect.said("probe distance") == "mean 0.000, p99 0, max 0");
  CHECK(first.difference(perfect) < 10);
  const Shot linear("--color normal --table linear");
  CHECK(linear.said("bricks") == perfect.said("bricks"));
  CHECK(first.difference(linear) < 10);
  CHECK(first.difference(Shot("--color steps")) > 500);
  CHECK(first.difference(Shot("--color normal --frames 30")) > 500);
}

TEST_CASE("The viewer shows a file's mesh, which a plane opens", "[viewer]") {
  const Shot whole("cube.obj --mode solid --color normal");
  // The mesh has begun to swell and twist.
  CHECK(std::abs(std::stod(whole.said("voxels")) / (48 * 48 * 48) - 1) < 0.05);
  // The face at +z is blue, and the interior grey.
  CHECK(whole.at(190, 100).b > whole.at(190, 100).r + 60);
  const glm::ivec3 cut = Shot("cube.obj --mode solid --color normal --clip z").at(190, 100);
  CHECK(cut.r > 70);
  CHECK(cut.b < cut.r + 35);
  CHECK(std::stoi(Shot("cube.obj --pour --frames 40").said("contacts")) > 0);
  CHECK(std::stoi(Shot("cube.obj --pour --frames 40 --view smooth").said("contacts")) > 0);
}

TEST_CASE("The viewer shows saved voxels as they are, and plays an animation", "[viewer]") {
  const Shell shell;
  const std::string settings = GENERATE("--resolution 21", "--resolution 30 --mode solid");
  const nlohmann::json saved = shell.json("voxhood voxelize cube.obj -o cube.vxh " + settings);
  CHECK(Shot("cube.vxh --frames 3", shell).said("voxels") == saved.at("voxels").dump());

  GltfFile file;
  file.json["nodes"][0]["mesh"] = 0;
  file.animate(0, "scale", {0, 1}, {1, 1, 1, 0.5, 0.5, 0.5});
  shell.write("shrinks.glb", file.glb());
  const double whole = std::stod(Shot("shrinks.glb", shell).said("voxels"));
  CHECK(std::abs(std::stod(Shot("shrinks.glb --frames 30", shell).said("voxels")) / whole - 0.75 * 0.75) <
        0.05);
}

TEST_CASE("The viewer's brush adds and carves where it is clicked", "[viewer]") {
  const std::string scene =
      "cube.obj --color instance --mode " + std::string(GENERATE("conservative", "solid"));
  const Shot plain(scene);
  const Shot added(scene + " --brush add --pick 190 100");
  const Shot carved(scene + " --brush carve --pick 190 100");
  CHECK(plain.difference(added) > 10);
  CHECK(plain.difference(carved) > 10);
  CHECK(added.difference(carved) > 10);
  CHECK(plain.difference(Shot(scene + " --brush add --pick 190 2")) == 0);
}

TEST_CASE("The viewer draws a field's surface in each shader stage, and its mesh in the same place",
          "[viewer]") {
  const Shot smooth("--view smooth --color instance --shader fragment");
  CHECK(smooth.difference(Shot("--view smooth --color instance --shader compute")) < 10);
  CHECK(smooth.difference(Shot("--view smooth --color instance --frames 30")) > 500);
  CHECK(smooth.difference(Shot("--color instance")) > 500);
  const int to_mesh = smooth.difference(Shot("--view mesh --color instance"));
  CHECK(to_mesh > 0);
  CHECK(3 * to_mesh < smooth.difference(Shot("--view mesh --color instance --offset 2")));
}

TEST_CASE("The viewer measures the field's own table", "[viewer]") {
  const Shot narrow("--view smooth");
  CHECK(std::stoi(narrow.said("bricks")) > std::stoi(Shot("").said("bricks")));
  CHECK(std::stoi(Shot("--view smooth --band 8").said("bricks")) > std::stoi(narrow.said("bricks")));
  const Shot sparse("--view smooth --load-factor 0.3");
  CHECK(sparse.said("bricks") == narrow.said("bricks"));
  const auto mean_of = [](const Shot& shot) { return std::stod(shot.said("probe distance").substr(5)); };
  CHECK(2 * mean_of(sparse) < mean_of(narrow));
  CHECK(narrow.difference(sparse) > 500);
}

TEST_CASE("The viewer's slice is blue inside, and orange outside", "[viewer]") {
  const Shot slice("cube.obj --view slice --band 8 --color normal");
  CHECK(slice.at(190, 100).b > slice.at(190, 100).r + 25);
  const auto is_orange = [&](int y) { return slice.at(190, y).r > slice.at(190, y).b + 60; };
  CHECK(std::ranges::count_if(std::views::iota(0, 100), is_orange) > 5);
  CHECK(slice.difference(Shot("cube.obj --view slice --band 8 --color normal --plane 0.9")) > 200);
}

TEST_CASE("The viewer's mesh is closed, and grows with its offset", "[viewer]") {
  const auto triangles_at = [](const std::string& offset) {
    const Shot shot("cube.obj --view mesh --frames 2 --offset " + offset);
    const int triangles = std::stoi(shot.said("triangles"));
    CHECK(std::stoi(shot.said("vertices")) - triangles / 2 == 2);
    return triangles;
  };
  CHECK(triangles_at("2") > 1.25 * triangles_at("-2"));
}

TEST_CASE("The viewer builds the field from the voxels of strokes and of files", "[viewer]") {
  const Shell shell;
  const std::string scene = "cube.obj --view smooth --color normal --pick 190 100 --brush ";
  CHECK(Shot(scene + "add").difference(Shot(scene + "carve")) > 10);
  std::ignore = shell.json("voxhood voxelize cube.obj -o cube.vxh --resolution 20 --mode solid");
  const Shot saved("cube.vxh --view mesh", shell);
  CHECK(std::stoi(saved.said("vertices")) - std::stoi(saved.said("triangles")) / 2 == 2);
}

TEST_CASE("The viewer lights up where a mesh passes through itself, and not its seams", "[viewer]") {
  const Shell shell;
  const std::string cube = shell.file("cube.obj");
  shell.write("clean.stl", stl_of(mesh_in(cube)));
  // A spike through the face at +z, below both of its diagonals.
  shell.write("pierced.stl", stl_of(mesh_in(cube + "v 3.5 1.5 6\nv 4.5 1.5 6\nv 4 1.5 9\nf 9 10 11\n")));

  const Shot clean("clean.stl --color instance --self-intersections", shell);
  CHECK(clean.said("self-intersections") == "0");
  CHECK(clean.lit_pixels() == 0);

  const Shot pierced("pierced.stl --color instance --self-intersections --twist 0", shell);
  CHECK(pierced.said("self-intersections") == "1");
  CHECK(pierced.said("intersect").ends_with(" ms"));
  CHECK(pierced.lit_pixels() > 100);
  CHECK(Shot("pierced.stl --color instance --twist 0", shell).lit_pixels() == 0);
}

TEST_CASE("The viewer finds self-intersections anew as a mesh moves", "[viewer]") {
  // Two triangles lie on one another, which joins their corners. Then they cross, and then they part.
  GltfFile file;
  file.json["nodes"] = {{{"mesh", 0}}, {{"mesh", 0}}};
  file.json["scenes"][0]["nodes"] = {0, 1};
  file.animate(1, "scale", {0, 0.025F, 0.04F, 1}, {1, 1, 1, 2, 0.5, 0.5, 0.5, 0.5, 0.5, 1, 1, 1}, "STEP");
  const Shell shell;
  shell.write("pair.glb", file.glb());
  const std::string scene = "pair.glb --color instance --self-intersections --frames ";

  const Shot crossed(scene + "2", shell);
  CHECK(crossed.said("self-intersections") == "1");
  CHECK(crossed.lit_pixels() > 0);
  const Shot parted(scene + "4", shell);
  CHECK(parted.said("self-intersections") == "0");
  CHECK(parted.lit_pixels() == 0);
}

TEST_CASE("The viewer refuses faulty files and options by name", "[viewer]") {
  const Shell shell;
  CHECK_THAT(shell.refusal("voxhood-view --headless absent.obj"), says("absent.obj"));
  CHECK_THAT(shell.refusal("voxhood-view --headless --size 640"), says("WIDTHxHEIGHT"));
  CHECK_THAT(shell.refusal("voxhood-view --headless --screenshot a.jpg"), says(".png"));
  CHECK_THAT(shell.refusal("voxhood-view --headless --table cuckoo"), says("robin-hood"));
  CHECK_THAT(shell.refusal("voxhood-view --frames 3"), says("--headless"));
  CHECK_THAT(shell.refusal("voxhood-view --headless --view smooth --band 1"), says("--band"));
  CHECK_THAT(shell.refusal("voxhood-view --headless --view smooth --table linear"),
             says("holds no distances"));
  CHECK_THAT(shell.refusal("voxhood-view --headless --view mesh --offset 2.5"), says("raise --band"));
  CHECK_THAT(shell.refusal("voxhood-view --headless --offset 1"), says("--view mesh"));
  CHECK_THAT(shell.refusal("voxhood-view --headless --twist 4"), says("--twist"));
}

}  // namespace voxhood::test
