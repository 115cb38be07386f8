#include <limits>
#include <numbers>
#include <random>

#include "layers/srgb.hpp"
#include "support/catch.hpp"
#include "support/color_model.hpp"
#include "support/grids.hpp"

namespace voxhood::test {
namespace {

constexpr Color kRed{255, 0, 0, 255};
constexpr Color kBlue{0, 0, 255, 255};
constexpr Color kBlack{0, 0, 0, 255};
constexpr Color kPlainWhite{255, 255, 255, 255};
constexpr Color kHalfLight{188, 188, 188, 255};

GridSettings mean_settings(Mode mode = Mode::conservative, bool cuts_out = false) {
  GridSettings settings = unit_settings(mode, {.voxels = true, .colors = true});
  settings.coloring = Coloring::mean;
  settings.cuts_out = cuts_out;
  return settings;
}

std::map<Int3, Color> mean_colors(const io::Mesh& mesh, const GridSettings& settings = mean_settings(),
                                  const Transform& transform = {}) {
  return color_map_of(voxelize(mesh.view(), settings, transform));
}

/// From the origin, at a height, with one material whose image covers it.
template <class TexelAt>
io::Mesh textured_sheet(Double3 size, std::uint32_t width, std::uint32_t height, TexelAt texel_at) {
  io::Mesh mesh{{{0, 0, size.z}, {size.x, 0, size.z}, size, {0, size.y, size.z}}, {0, 1, 2, 0, 2, 3}};
  mesh.appearance.tex_coords = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
  mesh.appearance.materials = {{.image = add_image(mesh, width, height, texel_at)}};
  return mesh;
}

Color checkerboard(std::uint32_t x, std::uint32_t y) { return (x + y) % 2 == 0 ? kBlack : kPlainWhite; }
Color red_then_blue(std::uint32_t x, std::uint32_t /*y*/) { return x == 0 ? kRed : kBlue; }

/// Triangles on the lattice that builds snap to, some of them in planes of voxels, with one material each.
io::Mesh random_textured_soup(std::mt19937& random) {
  const auto any = [&](std::uint32_t count) { return static_cast<std::uint32_t>(random() % count); };
  // No share is a border between texels, on which the two precisions could differ.
  const auto share = [&] { return static_cast<float>(1 + any(1008)) / 1009; };
  const auto color = [&] {
    const auto byte = [&] { return static_cast<std::uint8_t>(any(256)); };
    return Color{byte(), byte(), byte(), byte()};
  };
  io::Mesh mesh;
  io::Appearance& appearance = mesh.appearance;
  for (std::uint32_t triangle = 0; triangle < 3; ++triangle) {
    const std::uint32_t steps = any(2) == 0 ? 1 : 256;
    const auto coordinate = [&] { return static_cast<double>(any(5 * steps)) / steps - 2; };
    for (std::uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; ++corner) {
      mesh.vertices.emplace_back(coordinate(), coordinate(), any(4) == 0 ? 1 : coordinate());
      mesh.indices.push_back(corner);
      appearance.tex_coords.push_back({share() - 0.5F, share() - 0.5F});
      appearance.tex_coord_indices.push_back(8 - corner);
    }
    Material material{
        .color = {share(), share(), 1, 0.5F + share() / 2},
        .wrap_u = static_cast<Wrap>(any(3)),
        .wrap_v = static_cast<Wrap>(any(3)),
        .uv_transform = {share(), -share() / 2, 3 * share(), share() / 2, share(), -3 * share()},
        .alpha_mode = static_cast<AlphaMode>(any(3)),
        .alpha_cutoff = 0.3F};
    // Some coordinates lie on a line, along an axis or not.
    if (any(4) == 0) material.uv_transform = {share(), 0, 3 * share(), any(2) == 0 ? 0 : share(), 0, share()};
    // Noise is coarse enough to be read at level 0. The blur of the other levels hardly changes a wave.
    const bool is_noise = any(3) > 0;
    const std::uint32_t width = is_noise ? 1 + any(5) : 60 + any(70);
    const std::uint32_t height = is_noise ? 1 + any(5) : 60 + any(70);
    const auto wave = [](std::uint32_t texel, std::uint32_t size) {
      return static_cast<std::uint8_t>(180 + 70 * std::cos(2 * std::numbers::pi * texel / size));
    };
    if (any(4) > 0) {
      material.image = add_image(mesh, width, height, [&](std::uint32_t x, std::uint32_t y) {
        return is_noise ? color() : Color{wave(x, width), wave(y, height), 0, 255};
      });
    }
    appearance.materials.insert(appearance.materials.begin(), material);
    appearance.triangle_materials.push_back(2 - triangle);
  }
  return mesh;
}

}  // namespace

TEST_CASE("The tables of sRGB agree with its formula, and lead back to each byte", "[colors]") {
  for (int number = 0; number < 256; ++number) {
    const auto byte = static_cast<std::uint8_t>(number);
    REQUIRE(detail::light_of(byte) == std::llround(linear_color({byte, 0, 0, 0}).r * detail::kFullLight));
    REQUIRE(detail::srgb_of(detail::light_of(byte)) == byte);
  }
}

TEST_CASE("Mean colours and cut-outs agree with sampling the triangles", "[colors][property]") {
  std::mt19937 random(20);
  std::size_t compared = 0;
  for (std::size_t round = 0; round < cases(12); ++round) {
    CAPTURE(round);
    io::Mesh mesh = random_textured_soup(random);
    if (round % 4 == 0) {
      for (Material& material : mesh.appearance.materials) material.image = {};
      mesh.colors = {kRed, kBlue, kBlack, kBlue, kPlainWhite, kRed, kHalfLight, kBlack, kRed};
      // Around the cutoff, and gentle, since a patch has the product of its mean colour and its mean alpha.
      for (Color& color : mesh.colors) color.alpha = static_cast<std::uint8_t>(64 + random() % 128);
    }
    const std::map<Int3, Color> colors = mean_colors(mesh);
    const std::map<Int3, Color> kept =
        mean_colors(mesh, mean_settings(Mode::conservative, /*cuts_out=*/true));
    GridSettings on_cpu = mean_settings();
    on_cpu.backend = Backend::cpu;
    REQUIRE((colors == mean_colors(mesh, on_cpu)));
    for (const auto& [voxel, sum] : sampled_colors(mesh, 12'000)) {
      if (sum.area < 0.2) continue;
      CAPTURE(voxel);
      const glm::dvec4 found = linear_color(colors.at(voxel));
      REQUIRE(std::abs(found.a - sum.opaque_area / sum.area) < 0.04);
      REQUIRE(glm::distance(glm::dvec3(found) * found.a, sum.premultiplied / sum.area) < 0.04);
      REQUIRE((sum.opaque_area < 0.03 || kept.contains(voxel)));
      ++compared;
    }
  }
  CHECK(compared > 100);
}

TEST_CASE("A checkerboard of any fineness gives half the light", "[colors]") {
  const std::uint32_t texels = GENERATE(16U, 64U, 250U, 512U);
  const float repeats = GENERATE(1.0F, 1000.0F);
  io::Mesh sheet = textured_sheet({8, 8, GENERATE(0.0, 0.3)}, texels, texels, checkerboard);
  sheet.appearance.materials[0].uv_transform = {repeats, 0, 0, 0, repeats, 0};
  for (const auto& [voxel, color] : mean_colors(sheet)) {
    CAPTURE(texels, repeats, voxel);
    // The sheet only touches its last voxels, which see half a voxel of it.
    if (voxel.x < 8 && voxel.y < 8) REQUIRE(std::abs(color.red - kHalfLight.red) <= 1);
  }
}

TEST_CASE("Colours that meet at a voxel's border do not mix", "[colors]") {
  const std::uint32_t half = GENERATE(1U, 3U, 256U);
  const double length = GENERATE(8.0, 20'000.0);
  const io::Mesh sheet = textured_sheet({length, 1, 2}, 2 * half, 7, [&](std::uint32_t x, std::uint32_t y) {
    return red_then_blue(x / half, y);
  });
  Transform transform;
  transform.rows[2][2] = GENERATE(1.0, -1.0);
  const std::map<Int3, Color> colors = mean_colors(sheet, mean_settings(), transform);
  CHECK(colors.size() == static_cast<std::size_t>(length + 1) * 2);
  CHECK(std::ranges::all_of(colors, [&](const auto& entry) {
    return entry.second == (entry.first.x < length / 2 ? kRed : kBlue);
  }));
}

TEST_CASE("Beyond a clamped image only its outermost texels count, however coarse the voxels", "[colors]") {
  const std::uint32_t texels = GENERATE(3U, 64U, 333U);
  // The middle of the image lies in the middle of voxel (20, 20).
  const float images_a_voxel = GENERATE(0.2F, 1.0F, 7.0F, 1000.0F);
  CAPTURE(texels, images_a_voxel);
  io::Mesh card = textured_sheet({41, 41, 0.5}, texels, texels, [&](std::uint32_t x, std::uint32_t y) {
    if (x == 0) return kBlue;
    return x + 1 == texels || y == 0 || y + 1 == texels ? Color{255, 255, 255, 0} : kRed;
  });
  const float scale = 41 * images_a_voxel;
  const float start = 0.5F - scale / 2;
  Material& material = card.appearance.materials[0];
  material.uv_transform = {scale, 0, start, 0, scale, start};
  material.wrap_u = material.wrap_v = Wrap::clamp;
  material.alpha_mode = AlphaMode::mask;
  const std::map<Int3, Color> colors =
      mean_colors(card, mean_settings(Mode::conservative, /*cuts_out=*/true));
  const std::int32_t reach = images_a_voxel < 1 ? 2 : 0;
  for (const Int3& voxel : voxels_between({0, 0, 0}, {40, 40, 0})) {
    CAPTURE(voxel);
    if (voxel.x < 20 - reach) {
      REQUIRE(colors.at(voxel) == kBlue);
    } else if (voxel.x > 20 + reach || (voxel.x > 20 && std::abs(voxel.y - 20) > reach)) {
      REQUIRE(!colors.contains(voxel));
    }
  }
  CHECK(colors.at({20, 20, 0}).red > 0);
}

TEST_CASE("A mask on the vertices' alpha ends within a voxel", "[colors]") {
  io::Mesh strip{{{0, 0, 0.5}, {4, 0, 0.5}, {4, 1, 0.5}, {0, 1, 0.5}}, {0, 1, 2, 0, 2, 3}};
  strip.colors = {{255, 0, 0, 0}, kRed, kRed, {255, 0, 0, 0}};
  strip.appearance.materials = {{.alpha_mode = AlphaMode::mask, .alpha_cutoff = 0.7F}};
  CHECK(mean_colors(strip).at({2, 0, 0}) == Color{255, 0, 0, 51});
  const std::map<Int3, Color> kept = mean_colors(strip, mean_settings(Mode::conservative, /*cuts_out=*/true));
  CHECK((kept.contains({2, 0, 0}) && !kept.contains({1, 0, 0})));
}

TEST_CASE("Transparent black is still a colour", "[colors]") {
  io::Mesh card = textured_sheet({2, 2, 0.5}, 1, 1, [](auto, auto) { return Color{}; });
  card.appearance.materials[0].alpha_mode = AlphaMode::blend;
  CHECK(mean_colors(card).at({1, 1, 0}) == Color{0, 0, 0, 1});
}

TEST_CASE("Texture coordinates without area, and those that are not finite, read one place", "[colors]") {
  io::Mesh sheet = textured_sheet({8, 2, 0.5}, 2, 2, red_then_blue);
  std::vector<TexCoord>& places = sheet.appearance.tex_coords;
  const auto color_at = [&](std::int32_t x) { return mean_colors(sheet).at({x, 1, 0}); };
  places.assign(4, {0.5F, 0});
  CHECK(color_at(3) == kBlue);
  places = {{0, 0.5F}, {1, 0.5F}, {1, 0.5F}, {0, 0.5F}};
  CHECK((color_at(3) == kRed && color_at(4) == kBlue));
  sheet.appearance.materials[0].uv_transform[0] = 8.0F / 7;
  CHECK(std::abs(color_at(3).red - kHalfLight.red) <= 2);
  places.assign(4, {GENERATE(std::numeric_limits<float>::quiet_NaN(), HUGE_VALF, 1e30F), 0});
  CHECK(color_at(3) == kRed);
}

TEST_CASE("A mesh of one colour gives exactly that, in each mode and at each size", "[colors]") {
  const Mode mode = GENERATE(Mode::conservative, Mode::thin, Mode::solid, Mode::filled);
  io::Mesh open_box = box_mesh({{0, 0, 0}, {6, 6, 6}});
  open_box.indices.resize(30);
  const io::Mesh collapsed{{{0, 0, 0}, {9, 9, 1}, {0, 0, 0}}, {0, 1, 2, 0, 0, 0}};
  for (io::Mesh mesh : {torus_mesh(9, 4, 7), torus_mesh(0.9, 0.6, 60), open_box, collapsed}) {
    const Color color = {1, 77, 254, static_cast<std::uint8_t>(mesh.indices.size() % 4 == 0 ? 0 : 128)};
    mesh.colors.assign(mesh.vertices.size(), color);
    GridSettings settings = mean_settings(mode);
    const std::map<Int3, Color> means = mean_colors(mesh, settings);
    settings.coloring = Coloring::first_triangle;
    CHECK((means == mean_colors(mesh, settings)));
  }
}

TEST_CASE("A solid on whole coordinates has the same colours on opposite sides", "[colors]") {
  io::Mesh box = box_mesh({{0, 0, 0}, {8, 8, 8}});
  for (const Double3& vertex : box.vertices) {
    box.appearance.tex_coords.push_back({static_cast<float>(vertex.x), static_cast<float>(vertex.y)});
  }
  box.appearance.materials = {{.image = add_image(box, 2, 2, checkerboard)}};
  const std::map<Int3, Color> colors = mean_colors(box, mean_settings(Mode::solid));
  for (const std::int32_t z : {0, 7}) CHECK(std::abs(colors.at({3, 5, z}).red - kHalfLight.red) <= 1);
}

TEST_CASE("The order of the triangles does not change a mean", "[colors]") {
  io::Mesh ring = torus_mesh(5, 2, 40);
  for (std::size_t vertex = 0; vertex < ring.vertices.size(); ++vertex) {
    ring.colors.push_back(vertex % 3 == 0 ? kRed : kBlue);
  }
  // On whole coordinates it would touch voxels, which go by their first triangle.
  const Transform aside = Transform::translation({0.3, 0.4, 0.5});
  const std::map<Int3, Color> forwards = mean_colors(ring, mean_settings(), aside);
  std::rotate(ring.indices.begin(), ring.indices.begin() + 777L * 3, ring.indices.end());
  CHECK((mean_colors(ring, mean_settings(), aside) == forwards));
}

TEST_CASE("Cut-outs leave voxels empty, and give way to what lies behind them", "[colors]") {
  io::Mesh fence = textured_sheet({16, 4, 0.5}, 256, 1, [](std::uint32_t x, std::uint32_t /*y*/) {
    return x == 40 || x == 200 ? kRed : Color{0, 255, 0, 100};
  });
  fence.appearance.materials[0].alpha_mode = AlphaMode::mask;
  const Mode mode = GENERATE(Mode::conservative, Mode::thin, Mode::filled);
  GridSettings settings = mean_settings(mode, /*cuts_out=*/true);
  settings.channels.instance_ids = true;
  const Grid grid = voxelize(fence.view(), settings);
  for (const auto& [voxel, color] : color_map_of(grid)) {
    CHECK((voxel.x == 2 || voxel.x == 12));
    CHECK((color.red == 255 && color.green == 0));
  }
  CHECK(statistics(grid).min_voxel == Int3{2, 0, 0});
  CHECK(statistics(grid).max_voxel.x == 12);
  CHECK(color_map_of(grid).at({2, 1, 0}).alpha == 16);

  GridSettings plain = unit_settings(mode);
  plain.cuts_out = true;
  CHECK(voxels_of(voxelize(fence.view(), plain)) == voxels_of(grid));

  const io::Mesh wall{{{5, 0, 0.25}, {8, 0, 0.25}, {5, 3, 0.25}}, {0, 1, 2}, {kBlue, kBlue, kBlue}};
  const Scene scene(std::vector{fence.view(), wall.view()}, std::vector<Instance>{{0}, {1}}, grid.memory());
  Grid both(settings);
  Voxelizer().build(both, scene);
  CHECK(color_map_of(both).at({5, 0, 0}) == kBlue);
  CHECK(read_attributes(both).instance_ids[index_voxels(both, std::vector<Int3>{{5, 0, 0}})[0]] == 1);
}

TEST_CASE("A transparent voxel stays so when an opaque triangle touches it", "[colors]") {
  io::Mesh mesh{{{1, 0, 0}, {0, 0, 0}, {0, 0.5, 0}, {1, 0, 0.5}, {1.9, 0, 0.5}, {1, 0.9, 0.5}},
                {0, 1, 2, 3, 4, 5}};
  mesh.appearance.materials = {{}, {.color = {1, 1, 1, 0}, .alpha_mode = AlphaMode::blend}};
  mesh.appearance.triangle_materials = {0, 1};
  CHECK(mean_colors(mesh).at({1, 0, 0}).alpha == 0);
}

TEST_CASE("A field takes the materials of the nearest triangle, from a mesh or a scene", "[colors]") {
  io::Mesh sheet = textured_sheet({8, 8, 0.5}, 2, 1, red_then_blue);
  const FieldSettings settings{
      .encloses = GENERATE(false, true), .channels = {.colors = true}, .backend = backend()};
  DistanceField field = distance_field(sheet.view(), settings);
  const std::vector<Color> colors = read_layer<Color>(field.bricks(), "colors");
  const std::vector<std::uint32_t> indices =
      index_voxels(field.bricks(), std::vector<Int3>{{3, 4, 1}, {-1, 4, 0}, {4, 4, -1}, {9, 9, 0}});
  for (std::size_t number = 0; number < 4; ++number) {
    CHECK(colors.at(indices[number]) == (number < 2 ? kRed : kBlue));
  }

  FieldBuilder().build(field,
                       Scene(std::vector{sheet.view()}, std::vector<Instance>(1), field.bricks().memory()));
  CHECK((read_layer<Color>(field.bricks(), "colors") == colors));
  sheet.appearance.triangle_materials = {0, 7};
  CHECK_THROWS_WITH(distance_field(sheet.view(), settings), says("past the last material"));
}

TEST_CASE("A scene shares images, reads them anew in each build, and takes new materials", "[colors]") {
  Grid grid(mean_settings());
  io::Mesh sheet = textured_sheet({2, 2, 0.5}, 1, 1, checkerboard);
  Buffer<Color> texels(std::vector(std::size_t{256} * 256, kRed), grid.memory());
  const Buffer<TexCoord> places(sheet.appearance.tex_coords, grid.memory());
  std::vector<Material> materials{{.image = {texels.data(), 256, 256}}};
  const Buffer<Material> dimmed(std::vector<Material>{{.color = {0, 0, 0, 1}, .image = materials[0].image}},
                                grid.memory());
  std::vector<MeshView> meshes(3, {sheet.vertices, sheet.indices});
  meshes[1].appearance = {.materials = materials, .tex_coords = places};
  meshes[2].appearance = {.materials = dimmed, .tex_coords = places};
  const std::vector<Instance> instances{
      {2}, {1, Transform::translation({0, 0, 1})}, {0, Transform::translation({0, 0, 2})}};
  Scene scene(meshes, instances, grid.memory());
  const auto column = [&] {
    Voxelizer().build(grid, scene);
    const std::map<Int3, Color> colors = color_map_of(grid);
    return std::vector{colors.at({0, 0, 0}), colors.at({0, 0, 1}), colors.at({0, 0, 2})};
  };
  CHECK((column() == std::vector{kBlack, kRed, kPlainWhite}));
  texels.upload(std::vector(texels.size(), kPlainWhite));
  CHECK((column() == std::vector{kBlack, kPlainWhite, kPlainWhite}));
  materials[0].color = {0, 0, 1, 1};
  scene.rebind(meshes);
  CHECK((column() == std::vector{kBlack, kBlue, kPlainWhite}));
}

TEST_CASE("Each of many materials keeps its own image", "[colors]") {
  io::Mesh mesh;
  mesh.appearance.tex_coords = {{0, 0}, {90, 0}, {0, 90}};
  for (std::uint32_t number = 0; number < 200; ++number) {
    const double z = number;
    mesh.vertices.insert(mesh.vertices.end(), {{0, 0, z}, {0.9, 0, z}, {0, 0.9, z}});
    for (std::uint32_t corner = 0; corner < 3; ++corner) {
      mesh.indices.push_back(3 * number + corner);
      mesh.appearance.tex_coord_indices.push_back(corner);
    }
    const Color color{static_cast<std::uint8_t>(number), 0, 0, 255};
    mesh.appearance.materials.push_back(
        {.image = add_image(mesh, 1 + number % 13, 1 + number % 7, [&](auto, auto) { return color; })});
    mesh.appearance.triangle_materials.push_back(number);
  }
  for (const auto& [voxel, color] : mean_colors(mesh)) REQUIRE(std::int32_t{color.red} == voxel.z);
}

TEST_CASE("A faulty appearance is named, but only to a grid that reads it", "[colors]") {
  const auto refusal = [](auto spoil) {
    io::Mesh sheet = textured_sheet({2, 2, 0.5}, 2, 2, checkerboard);
    spoil(sheet.appearance, sheet.appearance.materials[0]);
    Grid plain(unit_settings(Mode::conservative, {.colors = true}));
    Voxelizer().build(plain, Scene(std::vector{sheet.view()}, std::vector<Instance>{{}}, plain.memory()));
    CHECK(statistics(plain).voxels == 9);
    try {
      mean_colors(sheet);
    } catch (const Error& error) {
      return std::string(error.what());
    }
    return std::string();
  };
  using Look = io::Appearance;
  CHECK_THAT(refusal([](Look& look, Material&) { look.triangle_materials = {0}; }),
             says("1 triangle_materials for 2"));
  CHECK_THAT(refusal([](Look& look, Material&) { look.triangle_materials = {0, 1}; }),
             says("triangle 1 has an index past the last material"));
  CHECK_THAT(refusal([](Look& look, Material&) { look.tex_coord_indices = {0, 1, 4, 0, 1, 2}; }),
             says("triangle 0"));
  CHECK_THAT(refusal([](Look& look, Material&) { look.tex_coords.pop_back(); }),
             says("3 texture coordinates for 4"));
  CHECK_THAT(refusal([](Look& look, Material&) { look.tex_coords.clear(); }), says("no texture coordinates"));
  CHECK_THAT(refusal([](Look&, Material& material) { material.color[1] = 255; }),
             says("material 0 has a colour"));
  CHECK_THAT(refusal([](Look&, Material& material) { material.image.width = 0; }), says("0 by 2"));
  CHECK_THAT(refusal([](Look&, Material& material) { material.image.texels = nullptr; }),
             says("null texels"));
  CHECK_THAT(refusal([](Look&, Material& material) { material.uv_transform[2] = HUGE_VALF; }),
             says("not finite"));
}

}  // namespace voxhood::test
