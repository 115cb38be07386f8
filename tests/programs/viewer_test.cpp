#include <stb_image.h>
#include <stb_image_write.h>

#include <glm/glm.hpp>
#include <memory>
#include <ranges>

#include "support/gltf_file.hpp"
#include "support/shell.hpp"

namespace voxhood::test {
namespace {

/// What the viewer prints when it runs with no display. The picture is small, and has no panels unless it is
/// given a size.
class Summary {
 public:
  explicit Summary(const std::string& arguments, const Shell& shell = Shell()) {
    const auto has = [&](const char* words) { return arguments.find(words) != std::string::npos; };
    const bool has_resolution = has("--resolution") || arguments.starts_with("saved.");
    text_ = shell.output("voxhood-view --headless --backend " + std::string(name_of(backend())) +
                         (has("--size") ? "" : " --size 64x64 --no-panels") +
                         (has_resolution ? " " : " --resolution 24 ") + arguments);
  }

  /// The rest of a line.
  [[nodiscard]] std::string said(const std::string& name) const {
    const std::size_t line = text_.find("\n" + name + ": ");
    REQUIRE(line != std::string::npos);
    const std::size_t start = line + name.size() + 3;
    return text_.substr(start, text_.find('\n', start) - start);
  }

 private:
  std::string text_;
};

/// Such a run, and its last picture.
class Shot : public Summary {
 public:
  explicit Shot(const std::string& arguments, const Shell& shell = Shell())
      : Summary(arguments + " --screenshot shot.png", shell) {
    const std::string file = shell.file("shot.png");
    pixels_.reset(stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(file.data()),
                                        static_cast<int>(file.size()), &size_.x, &size_.y, nullptr, 3));
    REQUIRE(pixels_ != nullptr);
  }

  [[nodiscard]] glm::ivec2 size() const { return size_; }

  [[nodiscard]] glm::ivec3 at(int x, int y) const {
    const stbi_uc* const pixel = pixels_.get() + std::ptrdiff_t{3} * (y * size_.x + x);
    return {pixel[0], pixel[1], pixel[2]};
  }

  /// How many pixels look different in another.
  [[nodiscard]] int difference(const Shot& other) const {
    REQUIRE(size_ == other.size_);
    return count(
        [&](int x, int y) { return glm::distance(glm::vec3(at(x, y)), glm::vec3(other.at(x, y))) > 12; });
  }

  /// How many pixels have the magenta of a self-intersection.
  [[nodiscard]] int lit_pixels() const {
    return count([&](int x, int y) { return std::min(at(x, y).r, at(x, y).b) > at(x, y).g + 50; });
  }

  /// 'r', 'g' or 'b' if that is by far the strongest in a pixel, and otherwise '-'.
  [[nodiscard]] char hue(int x, int y) const {
    const glm::ivec3 color = at(x, y);
    for (int part = 0; part < 3; ++part) {
      if (color[part] > 60 + std::max(color[(part + 1) % 3], color[(part + 2) % 3])) return "rgb"[part];
    }
    return '-';
  }

 private:
  [[nodiscard]] int count(auto holds) const {
    int found = 0;
    for (int y = 0; y < size_.y; ++y) {
      for (int x = 0; x < size_.x; ++x) found += holds(x, y) ? 1 : 0;
    }
    return found;
  }

  glm::ivec2 size_{};
  std::unique_ptr<stbi_uc, void (*)(void*)> pixels_{nullptr, stbi_image_free};
};

std::string png_of(const std::vector<Color>& texels, int width) {
  std::string bytes;
  const auto append = [](void* text, void* more, int count) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(more), static_cast<std::size_t>(count));
  };
  stbi_write_png_to_func(append, &bytes, width, static_cast<int>(texels.size()) / width, 4, texels.data(), 0);
  return bytes;
}

/// Writes flag.glb, an upright square. Its upper quarters are red and green, and its lower ones blue and
/// transparent. It is a mirrored instance, and has an animation that does not move it.
void write_flag(const Shell& shell) {
  const std::array<Color, 4> quarters{{{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 0, 0, 0}}};
  std::vector<Color> texels;
  texels.reserve(std::size_t{32} * 32);
  for (std::size_t y = 0; y < 32; ++y) {
    for (std::size_t x = 0; x < 32; ++x) texels.push_back(quarters.at(y / 16 * 2 + x / 16));
  }
  shell.write("flag.png", png_of(texels, 32));

  GltfFile file;
  file.primitive()["attributes"]["POSITION"] = file.add("VEC3", {0, 1, 0, -1, 1, 0, 0, 0, 0, -1, 0, 0});
  file.primitive()["indices"] = file.add<std::uint16_t>("SCALAR", {0, 1, 2, 2, 1, 3});
  const std::size_t tex_coords = file.add("SCALAR", {0, 0, 1, 0, 0, 1, 1, 1});
  file.json["accessors"][tex_coords].update({{"type", "VEC2"}, {"count", 4}});
  file.primitive()["attributes"]["TEXCOORD_0"] = tex_coords;
  file.primitive()["material"] = 0;
  file.json.update(nlohmann::json::parse(R"({
    "nodes": [{"mesh": 0, "scale": [-1, 1, 1]}], "images": [{"uri": "flag.png"}], "textures": [{"source": 0}],
    "materials": [{"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]})"));
  file.animate(0, "translation", {0, 1}, {0, 0, 0, 0, 0, 0});
  shell.write("flag.glb", file.glb());
}

/// A copy of a grid that a program has saved.
Grid grid_in(const Shell& shell, const std::string& name) {
  const ScratchFolder folder;
  folder.write(name, shell.file(name));
  return io::read_voxels(folder.path() / name, {.backend = Backend::cpu});
}

void write_grid(const Shell& shell, const std::string& name, const Grid& grid) {
  const ScratchFolder folder;
  io::write_voxels(grid, folder.path() / name);
  shell.write(name, folder.read(name));
}

/// A solid red ball of 20 voxels across, around the lowest corner of a voxel.
Grid ball_at(const GridSpace& space, const glm::dvec3& voxel) {
  Grid grid({.space = space, .mode = Mode::solid, .channels = {.colors = true}, .backend = Backend::cpu});
  const glm::dvec3 center =
      glm::dvec3(space.origin.x, space.origin.y, space.origin.z) + voxel * space.voxel_size;
  Editor().add(grid, Sphere{center, 10 * space.voxel_size}, {.color = {220, 20, 20, 255}});
  return grid;
}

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
  const std::string scene = "--twist 3 --color ";
  const Shot first(scene + "normal --shader fragment");
  CHECK(std::stoi(first.said("shared voxels")) > 0);
  CHECK(first.difference(Shot(scene + "normal --shader compute")) < 10);
  const Shot perfect(scene + "normal --table perfect");
  CHECK(perfect.said("table") == "perfect");
  CHECK(perfect.said("probe distance") == "mean 0.000, p99 0, max 0");
  CHECK(first.difference(perfect) < 10);
  const Shot linear(scene + "normal --table linear");
  CHECK(linear.said("bricks") == perfect.said("bricks"));
  CHECK(first.difference(linear) < 10);
  CHECK(first.difference(Shot(scene + "steps")) > 500);
  CHECK(first.difference(Shot(scene + "normal --frames 6")) > 500);
}

TEST_CASE("The viewer draws its panels on both sides", "[viewer]") {
  const std::string scene =
      "cube.obj --size 400x100 --pick 200 50 --resolution 8 " +
      std::string(GENERATE("--table perfect --self-intersections", "--view mesh --brush add"));
  const Shot shot(scene);
  REQUIRE(shot.size() == glm::ivec2(400, 100));
  // A panel is darker than the backdrop above it.
  CHECK(shot.at(100, 9).b < shot.at(100, 3).b - 5);
  CHECK(shot.at(300, 9).b < shot.at(300, 3).b - 5);
}

TEST_CASE("The viewer shows a file's mesh, which a plane opens", "[viewer]") {
  const Shot whole("cube.obj --mode solid --color normal --resolution 32");
  // The mesh has begun to swell and twist.
  CHECK(std::abs(std::stod(whole.said("voxels")) / (32 * 32 * 32) - 1) < 0.05);
  // The face at +z is blue, and the interior grey.
  CHECK(whole.at(32, 32).b > whole.at(32, 32).r + 60);
  const glm::ivec3 cut = Shot("cube.obj --mode solid --color normal --clip z").at(32, 32);
  CHECK(cut.r > 70);
  CHECK(cut.b < cut.r + 35);
  CHECK(std::stoi(Shot("cube.obj --pour --frames 25 --resolution 8").said("contacts")) > 0);
  CHECK(std::stoi(Shot("cube.obj --pour --frames 25 --resolution 8 --view smooth").said("contacts")) > 0);
}

TEST_CASE("The viewer plays an animation", "[viewer]") {
  GltfFile file;
  file.json["nodes"][0]["mesh"] = 0;
  file.animate(0, "scale", {0, 0.1F}, {1, 1, 1, 0.5, 0.5, 0.5});
  const Shell shell;
  shell.write("shrinks.glb", file.glb());
  const auto voxels_after = [&](const std::string& frames) {
    return std::stod(Summary("shrinks.glb --resolution 48 --frames " + frames, shell).said("voxels"));
  };
  // Its sides have 11/12 of their length after one frame, and 8/12 after four.
  CHECK(std::abs(voxels_after("4") / voxels_after("1") - 64.0 / 121) < 0.05);
}

TEST_CASE("The viewer shows a file's own voxels, wherever they lie", "[viewer]") {
  const Shell shell;
  const GridSpace far{.voxel_size = 0.03, .origin = {5e6, -7e5, 11}};
  const Grid ball = ball_at({}, {});
  write_grid(shell, "saved.near.vxh", ball);
  write_grid(shell, "saved.far.vxh", ball_at(far, {2'000'001, -1'999'998, 7}));
  const Shot near("saved.near.vxh --frames 2", shell);
  CHECK(near.said("voxels") == std::to_string(statistics(ball).voxels));
  CHECK(near.said("bricks") == std::to_string(statistics(ball).bricks));
  CHECK(near.hue(32, 32) == 'r');
  CHECK(near.difference(Shot("saved.far.vxh", shell)) < 10);

  const Shot mesh("saved.far.vxh --view mesh", shell);
  CHECK(mesh.hue(32, 32) == 'r');
  CHECK(std::stoi(mesh.said("vertices")) - std::stoi(mesh.said("triangles")) / 2 == 2);
  CHECK(mesh.difference(Shot("saved.near.vxh --view mesh", shell)) < 10);

  // Beside another file, each voxel is a point.
  CHECK(std::stoull(Summary("saved.near.vxh saved.far.vxh", shell).said("voxels")) ==
        2 * statistics(ball).voxels);
}

TEST_CASE("The viewer saves edited voxels in their own space, with their layers", "[viewer]") {
  const Shell shell;
  Grid ball = ball_at({.voxel_size = 0.25, .origin = {100, -3, 0.1}}, {-500, 40, 9});
  ball.add_layer<float>("heat", 3);
  write_grid(shell, "saved.vxh", ball);
  const Summary run("saved.vxh --camera 0,0 --brush carve --pick 32 32 --save out.vxh --twist 2", shell);
  CHECK(run.said("saved") == "out.vxh");
  CHECK_THAT(shell.file("errors"), says("--twist"));

  const Grid edited = grid_in(shell, "out.vxh");
  CHECK(edited.space() == ball.space());
  CHECK(edited.mode() == Mode::solid);
  CHECK(edited.has_layer("heat"));
  // The brush's radius is 1.2 voxels. It takes the voxel that faces the eye, and its five set neighbours.
  CHECK(edited.view().voxel_count() == ball.view().voxel_count() - 6);
  CHECK(count_shared_voxels(edited, ball) == edited.view().voxel_count());
  CHECK(contains_voxels(edited, std::vector<Int3>{{-500, 39, 18}, {-500, 39, 16}}) ==
        std::vector<std::uint8_t>{0, 1});
}

TEST_CASE("The viewer saves a mesh's voxels in the mesh's own coordinates", "[viewer]") {
  const Shell shell;
  const Summary run("cube.obj --mode solid --resolution 16 --save saved.binvox", shell);
  const Grid cube = grid_in(shell, "saved.binvox");
  const Statistics table = statistics(cube);
  CHECK(table.voxels == std::uint64_t{16} * 16 * 16);
  CHECK(cube.space().center_of(table.min_voxel) == Double3{0.25, 0.25, 0.25});
  CHECK(cube.space().center_of(table.max_voxel) == Double3{7.75, 7.75, 7.75});

  // This file has no channel at all.
  const Shot shot("saved.binvox --color normal", shell);
  CHECK(shot.said("voxels") == run.said("voxels"));
  CHECK(shot.hue(32, 32) == 'b');
}

TEST_CASE("The viewer shows a texture on the voxels and on the original, and saves it", "[viewer]") {
  const Shell shell;
  write_flag(shell);
  const auto quarters = [](const Shot& shot, int x) {
    return std::string{shot.hue(x - 10, 22), shot.hue(x + 10, 22), shot.hue(x - 10, 42),
                       shot.hue(x + 10, 42)};
  };
  const Shot both("flag.glb --original --cut-out --camera 0,0 --size 128x64 --no-panels --save saved.vox",
                  shell);
  CHECK(quarters(both, 32) == "rgb-");
  CHECK(quarters(both, 96) == "rgb-");
  CHECK(quarters(Shot("saved.vox --camera 0,0", shell), 32) == "rgb-");

  const Shot plain("flag.glb --first-triangle --camera 0,0", shell);
  CHECK(quarters(plain, 32) == "----");
  CHECK(std::abs(std::stod(both.said("voxels")) / std::stod(plain.said("voxels")) - 0.75) < 0.05);
}

TEST_CASE("The viewer tells of a missing image", "[viewer]") {
  const Shell shell;
  shell.write("bare.mtl", "newmtl skin\nmap_Kd lost.png\n");
  shell.write("bare.obj", "mtllib bare.mtl\nusemtl skin\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
  CHECK(std::stoi(Summary("bare.obj", shell).said("voxels")) > 0);
  CHECK_THAT(shell.file("errors"), says("lost.png"));
}

TEST_CASE("The viewer takes a camera, and prints one that repeats the view", "[viewer]") {
  const Shot side("cube.obj --color normal --camera 93.3,-0.7");
  CHECK(side.hue(32, 32) == 'r');
  CHECK(side.said("camera").starts_with("93.3,-0.7,"));
  CHECK(side.difference(Shot("cube.obj --color normal --camera " + side.said("camera"))) == 0);
  const Shot above("cube.obj --color normal --camera -20,90,5,1.2,0,0");
  CHECK(above.said("camera") == "-20,90,5,1.2,0,0");
  CHECK(above.hue(32, 32) == '-');
  CHECK(above.hue(4, 42) == 'g');
}

TEST_CASE("The viewer's brush adds and carves where it is clicked", "[viewer]") {
  const std::string scene =
      "cube.obj --color instance --resolution 32 --mode " + std::string(GENERATE("conservative", "solid"));
  const Shot plain(scene);
  const Shot added(scene + " --brush add --pick 32 32");
  const Shot carved(scene + " --brush carve --pick 32 32");
  CHECK(plain.difference(added) > 10);
  CHECK(plain.difference(carved) > 10);
  CHECK(added.difference(carved) > 10);
  CHECK(plain.difference(Shot(scene + " --brush add --pick 1 1")) == 0);
}

TEST_CASE("The viewer draws a field's surface in each shader stage, and its mesh in the same place",
          "[viewer]") {
  const std::string scene = "cube.obj --twist 3 --resolution 16 --color instance ";
  const Shot smooth(scene + "--view smooth --shader fragment");
  CHECK(smooth.difference(Shot(scene + "--view smooth --shader compute")) < 10);
  CHECK(smooth.difference(Shot(scene + "--view smooth --frames 10")) > 500);
  CHECK(smooth.difference(Shot(scene)) > 500);
  const int to_mesh = smooth.difference(Shot(scene + "--view mesh"));
  CHECK(to_mesh > 0);
  CHECK(3 * to_mesh < smooth.difference(Shot(scene + "--view mesh --offset 2")));
}

TEST_CASE("The viewer measures the field's own table", "[viewer]") {
  const Shot narrow("cube.obj --view smooth");
  CHECK(std::stoi(narrow.said("bricks")) > std::stoi(Summary("cube.obj").said("bricks")));
  CHECK(std::stoi(Summary("cube.obj --view smooth --band 8").said("bricks")) >
        std::stoi(narrow.said("bricks")));
  const Shot sparse("cube.obj --view smooth --load-factor 0.3");
  CHECK(sparse.said("bricks") == narrow.said("bricks"));
  const auto mean_of = [](const Shot& shot) { return std::stod(shot.said("probe distance").substr(5)); };
  CHECK(2 * mean_of(sparse) < mean_of(narrow));
  CHECK(narrow.difference(sparse) > 500);
}

TEST_CASE("The viewer's slice is blue inside, and orange outside", "[viewer]") {
  const std::string scene = "cube.obj --view slice --band 4 --resolution 16 --color normal";
  const Shot slice(scene);
  CHECK(slice.at(32, 32).b > slice.at(32, 32).r + 25);
  const auto is_orange = [&](int y) { return slice.at(32, y).r > slice.at(32, y).b + 60; };
  CHECK(std::ranges::count_if(std::views::iota(0, 32), is_orange) > 5);
  CHECK(slice.difference(Shot(scene + " --plane 0.9")) > 200);
}

TEST_CASE("The viewer's mesh is closed, and grows with its offset", "[viewer]") {
  const auto triangles_at = [](const std::string& offset) {
    const Summary run("cube.obj --view mesh --resolution 12 --frames 2 --offset " + offset);
    const int triangles = std::stoi(run.said("triangles"));
    CHECK(std::stoi(run.said("vertices")) - triangles / 2 == 2);
    return triangles;
  };
  CHECK(triangles_at("2") > 1.25 * triangles_at("-2"));
}

TEST_CASE("The viewer builds the field from the voxels of strokes", "[viewer]") {
  const std::string scene = "cube.obj --view smooth --color normal --pick 32 32 --brush ";
  CHECK(Shot(scene + "add").difference(Shot(scene + "carve")) > 10);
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
  CHECK_THAT(shell.refusal("voxhood-view --headless --camera 1,2,3,4"), says("YAW,PITCH"));
  CHECK_THAT(shell.refusal("voxhood-view --headless --camera 0,91"), says("pitch"));
  CHECK_THAT(shell.refusal("voxhood-view --headless --camera 0,nan"), says("nan"));
  CHECK_THAT(shell.refusal("voxhood-view --headless --save out.jpg"), says(".vxh"));
  CHECK_THAT(shell.refusal("voxhood-view --headless cube.obj --save ./cube.obj"), says("another name"));
}

}  // namespace voxhood::test
