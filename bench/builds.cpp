#include "builds.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "common/shapes.hpp"
#include "voxhood/voxhood.hpp"

namespace voxhood::bench {
namespace {

/// build(voxelizer, grid) and enqueue(voxelizer, grid) are the two forms of one build. `build` must take a
/// grid of either back end.
template <class Build, class Enqueue>
Timing time_build(const std::string& name, GridSettings settings, const Stopwatch& stopwatch, Build build,
                  Enqueue enqueue) {
  Stream stream = stopwatch.machine->stream();
  settings.backend = Backend::cpu;
  Grid oracle(settings);
  Voxelizer voxelizer;
  build(voxelizer, oracle);
  const Statistics expected = statistics(oracle);

  settings.backend = stopwatch.machine->backend();
  settings.capacity = oracle.capacity();
  Grid grid(settings, stream);
  const Timing timing = stopwatch.time(name, expected.voxels, "voxels", [&] { enqueue(voxelizer, grid); });
  require_right(statistics(grid, stream).digest == expected.digest &&
                    (!grid.channels().index || read_attributes(grid, stream) == read_attributes(oracle)),
                timing);
  return timing;
}

std::vector<Float3> points_on_surface(const Subject& subject, std::size_t count) {
  const std::vector<Int3> voxels = list_voxels(subject.voxelized(Backend::cpu));
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> aside(-0.5 * subject.space.voxel_size,
                                               0.5 * subject.space.voxel_size);
  std::vector<Float3> points(count);
  for (Float3& point : points) {
    const Double3 center = subject.space.center_of(voxels[random() % voxels.size()]);
    point = rounded({center.x + aside(random), center.y + aside(random), center.z + aside(random)});
  }
  return points;
}

std::vector<Float3> points_in_box(const Subject& subject, std::size_t count) {
  std::mt19937 random(2);
  std::uniform_int_distribution<std::int32_t> any(0, subject.resolution - 1);
  std::vector<Float3> points(count);
  for (Float3& point : points) {
    point = rounded(subject.space.center_of({any(random), any(random), any(random)}));
  }
  return points;
}

/// Noise, with a quarter of its squares transparent.
std::vector<Color> image_of_side(std::uint32_t side) {
  std::mt19937 random(4);
  const auto byte = [&] { return static_cast<std::uint8_t>(random()); };
  std::vector<Color> texels(std::size_t{side} * side);
  for (std::size_t index = 0; index < texels.size(); ++index) {
    const bool is_hole = index % side * 32 / side % 2 == 0 && index / side * 32 / side % 2 == 0;
    texels[index] = {byte(), byte(), byte(), static_cast<std::uint8_t>(is_hole ? 0 : 255)};
  }
  return texels;
}

/// A slanted projection, by which an image spans about the mesh's longest side.
std::vector<TexCoord> projected_tex_coords(const Subject& subject) {
  const double length = subject.space.voxel_size * subject.resolution;
  std::vector<TexCoord> tex_coords;
  tex_coords.reserve(subject.vertices.size());
  for (const auto& [x, y, z] : subject.vertices) {
    tex_coords.push_back(
        {static_cast<float>((x + 0.4 * z) / length), static_cast<float>((y + 0.3 * z) / length)});
  }
  return tex_coords;
}

}  // namespace

Section time_colors(const Subject& subject, const Stopwatch& stopwatch) {
  MemoryResource& memory = stopwatch.machine->memory();
  std::vector<Color> colors = image_of_side(256);
  colors.resize(subject.vertices.size(), colors.back());
  for (Color& color : colors) color.alpha = 255;
  const std::vector<TexCoord> tex_coords = projected_tex_coords(subject);
  const Buffer<Float3> vertices(subject.vertices, memory);
  const Buffer<std::uint32_t> indices(subject.indices, memory);
  const Buffer<Color> local_colors(colors, memory);
  const Buffer<TexCoord> local_tex_coords(tex_coords, memory);

  Section section{"colours of " + subject.title()};
  GridSettings settings{.space = subject.space, .channels = {.colors = true}};
  const auto time = [&](const std::string& name, const MeshView& on_host, const MeshView& local) {
    section.timings.push_back(time_build(
        name, settings, stopwatch, [&](Voxelizer& voxelizer, Grid& grid) { voxelizer.build(grid, on_host); },
        [&](Voxelizer& voxelizer, Grid& grid) {
          voxelizer.build_async(grid, local, {}, stopwatch.machine->stream());
        }));
  };
  const auto time_vertex_colors = [&](const std::string& name) {
    time(name, {subject.vertices, subject.indices, colors}, {vertices, indices, local_colors});
  };
  const auto time_image = [&](std::uint32_t side, const std::string& with, Material material) {
    const std::vector<Color> texels = image_of_side(side);
    const Buffer<Color> local_texels(texels, memory);
    Material local = material;
    material.image = {texels.data(), side, side};
    local.image = {local_texels.data(), side, side};
    time("mean of an image of " + std::to_string(side) + with,
         {subject.vertices, subject.indices, {}, {}, {{&material, 1}, {}, tex_coords}},
         {vertices, indices, {}, {}, {{&local, 1}, {}, local_tex_coords}});
  };
  time_vertex_colors("vertex colours of the first triangle");
  settings.coloring = Coloring::mean;
  time_vertex_colors("mean of vertex colours");
  for (const int quarters : {1, 4, 16}) {
    time_image(static_cast<std::uint32_t>(std::clamp(subject.resolution * quarters / 4, 1, 8192)), "", {});
  }
  const auto side = static_cast<std::uint32_t>(std::min(subject.resolution, 8192));
  time_image(side, ", repeated 100 times", {.uv_transform = {100, 0, 0, 0, 100, 0}});
  settings.cuts_out = true;
  time_image(side, ", cut out", {.alpha_mode = AlphaMode::mask});
  return section;
}

Section time_modes(const Subject& subject, const Stopwatch& stopwatch) {
  const Buffer<Float3> vertices(subject.vertices, stopwatch.machine->memory());
  const Buffer<std::uint32_t> indices(subject.indices, stopwatch.machine->memory());
  Section section{"modes of " + subject.title()};
  const auto time = [&](Mode mode, const std::string& with, Channels channels) {
    section.timings.push_back(time_build(
        std::string(name_of(mode)) + with, {.space = subject.space, .mode = mode, .channels = channels},
        stopwatch,
        [&](Voxelizer& voxelizer, Grid& grid) { voxelizer.build(grid, {subject.vertices, subject.indices}); },
        [&](Voxelizer& voxelizer, Grid& grid) {
          voxelizer.build_async(grid, {vertices, indices}, {}, stopwatch.machine->stream());
        }));
  };
  for (const Mode mode : {Mode::conservative, Mode::thin, Mode::solid, Mode::filled}) time(mode, "", {});
  time(Mode::conservative, ", with an index", {.index = true});
  time(Mode::conservative, ", with triangle ids and normals", {.triangle_ids = true, .normals = true});
  time(Mode::filled, ", with triangle ids and normals", {.triangle_ids = true, .normals = true});

  // This takes every step of the repair, and the flood.
  const io::Mesh shuffled =
      test::shuffled({{subject.vertices.begin(), subject.vertices.end()}, subject.indices}, 1);
  const Buffer<std::uint32_t> turned(shuffled.indices, stopwatch.machine->memory());
  section.timings.push_back(time_build(
      "solid, with faces shuffled and turned at random", {.space = subject.space, .mode = Mode::solid},
      stopwatch,
      [&](Voxelizer& voxelizer, Grid& grid) { voxelizer.build(grid, {subject.vertices, shuffled.indices}); },
      [&](Voxelizer& voxelizer, Grid& grid) {
        voxelizer.build_async(grid, {vertices, turned}, {}, stopwatch.machine->stream());
      }));
  return section;
}

Section time_instances(const Subject& subject, std::size_t count, const Stopwatch& stopwatch) {
  const GridSpace space = rescaled(subject, 64).space;
  const auto side = static_cast<std::uint32_t>(std::ceil(std::cbrt(count) - 1e-9));
  std::mt19937 random(3);
  std::vector<Instance> instances;
  instances.reserve(count);
  for (std::uint32_t number = 0; number < count; ++number) {
    const auto along = [&](std::uint32_t place) { return place % side * 100 * space.voxel_size; };
    const double angle = std::uniform_real_distribution<double>(0, 6)(random);
    instances.push_back(
        {0, test::slanted(angle, 1, {along(number), along(number / side), along(number / side / side)}),
         number});
  }
  MemoryResource& memory = stopwatch.machine->memory();
  const Buffer<Float3> vertices(subject.vertices, memory);
  const Buffer<std::uint32_t> indices(subject.indices, memory);
  const Scene scene(std::vector<MeshView>{{vertices, indices}}, instances, memory);
  const Scene on_cpu(std::vector<MeshView>{{subject.vertices, subject.indices}}, instances,
                     default_memory(Backend::cpu));

  Section section{std::to_string(count) + " instances of " + subject.name + " at 64"};
  const auto time = [&](const char* name, Mode mode, Channels channels) {
    section.timings.push_back(time_build(
        name, {.space = space, .mode = mode, .channels = channels}, stopwatch,
        [&](Voxelizer& voxelizer, Grid& grid) { voxelizer.build(grid, on_cpu); },
        [&](Voxelizer& voxelizer, Grid& grid) {
          voxelizer.build_async(grid, scene, stopwatch.machine->stream());
        }));
  };
  time("conservative", Mode::conservative, {});
  time("conservative, with instance ids", Mode::conservative, {.instance_ids = true});
  time("solid", Mode::solid, {});
  return section;
}

Section time_points(const Subject& subject, std::size_t count, const Stopwatch& stopwatch) {
  Section section{std::to_string(count) + " points in " + subject.title()};
  const auto time = [&](const std::string& name, const std::vector<Float3>& points, bool gives_indices) {
    const Buffer<Float3> local(points, stopwatch.machine->memory());
    Buffer<std::uint32_t> indices(gives_indices ? count : 0, stopwatch.machine->memory());
    std::vector<std::uint32_t> expected(indices.size());
    Timing& timing = section.timings.emplace_back(time_build(
        name, {.space = subject.space, .channels = {.index = gives_indices}}, stopwatch,
        [&](Voxelizer& voxelizer, Grid& grid) { voxelizer.build_points(grid, points, expected); },
        [&](Voxelizer& voxelizer, Grid& grid) {
          voxelizer.build_points_async(grid, local, indices, stopwatch.machine->stream());
        }));
    require_right(indices.download() == expected, timing);
    timing.amount = static_cast<double>(count);
    timing.unit = "points";
  };
  const std::vector<Float3> surface = points_on_surface(subject, count);
  time("on the surface", surface, /*gives_indices=*/false);
  time("on the surface, with each point's index", surface, /*gives_indices=*/true);
  time("throughout the box", points_in_box(subject, count), /*gives_indices=*/false);
  return section;
}

}  // namespace voxhood::bench
