#include "fields.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "common/shapes.hpp"
#include "rays.hpp"
#include "voxhood/voxhood.hpp"

#ifdef VOXHOOD_WITH_OPENVDB
#include "openvdb_peer.hpp"
#endif

namespace voxhood::bench {
namespace {

std::vector<std::int16_t> distances_of(const DistanceField& field, Stream stream = nullptr) {
  return read_layer<std::int16_t>(field.bricks(), "distances", stream);
}

/// Times the build of `field` from `source`, at just the capacity that it needs. The same build on the CPU,
/// from `on_cpu`, must give the same field.
template <class Source>
Timing time_field_build(const std::string& name, DistanceField& field, const Source& source,
                        const Source& on_cpu, const Stopwatch& stopwatch) {
  Stream stream = stopwatch.machine->stream();
  const auto build = [stream](FieldBuilder& builder, DistanceField& result, const Source& from, bool waits) {
    if constexpr (std::is_same_v<Source, MeshView>) {
      waits ? builder.build(result, from, {}, stream) : builder.build_async(result, from, {}, stream);
    } else {
      waits ? builder.build(result, from, stream) : builder.build_async(result, from, stream);
    }
  };
  FieldSettings settings = field.settings();
  settings.memory = &default_memory(Backend::cpu);
  DistanceField oracle(settings);
  FieldBuilder().build(oracle, on_cpu);
  const std::vector<std::int16_t> expected = distances_of(oracle);

  // The blocking build grows the field only if it must. The timed ones start from an empty field.
  settings.capacity = oracle.status().needed_capacity;
  settings.memory = &field.memory();
  field = DistanceField(settings, stream);
  FieldBuilder builder;
  build(builder, field, source, /*waits=*/true);
  field = DistanceField(field.settings(), stream);
  Timing timing = stopwatch.time(name, expected.size(), "distances",
                                 [&] { build(builder, field, source, /*waits=*/false); });

  const Statistics table = statistics(field.bricks(), stream);
  require_right(table.digest == statistics(oracle.bricks()).digest &&
                    distances_of(field, stream) == expected &&
                    read_attributes(field.bricks(), stream) == read_attributes(oracle.bricks()),
                timing);
  std::size_t bytes = table.bytes;
  for (const LayerInfo& layer : field.bricks().layers()) bytes += expected.size() * layer.type.bytes();
  timing.footprint = {table.bricks, bytes, builder.scratch_bytes()};
  return timing;
}

/// A check that needs no other build. A sheet's vertices lie inside it, and interpolation errs by up to half
/// a voxel's diagonal.
bool has_vertices_on_surface(const DistanceField& field, const Subject& subject, Stream stream) {
  const double tolerance = (field.settings().sheet_thickness / 2 + 0.9) * subject.space.voxel_size;
  const std::vector<FieldSample> samples = sample(field, subject.vertices, stream);
  return std::ranges::all_of(
      subject.indices, [&](std::uint32_t index) { return std::abs(samples[index].distance) < tolerance; });
}

Timing time_field_rebuild(const std::string& name, const Subject& subject, FieldSettings settings,
                          const Stopwatch& stopwatch) {
  std::vector<Color> colors(settings.channels.colors ? subject.vertices.size() : 0);
  std::ranges::generate(colors, [red = std::uint8_t{}]() mutable { return Color{++red, 128, 0, 255}; });
  MemoryResource& memory = stopwatch.machine->memory();
  const Buffer<Float3> vertices(subject.vertices, memory);
  const Buffer<std::uint32_t> indices(subject.indices, memory);
  const Buffer<Color> local_colors(colors, memory);
  settings.space = subject.space;
  settings.memory = &memory;
  DistanceField field(settings, stopwatch.machine->stream());
  const Timing timing = time_field_build<MeshView>("at " + std::to_string(subject.resolution) + name, field,
                                                   {vertices, indices, local_colors},
                                                   {subject.vertices, subject.indices, colors}, stopwatch);
  require_right(has_vertices_on_surface(field, subject, stopwatch.machine->stream()), timing);
  return timing;
}

/// Unlike test::shuffled, it turns no triangle over, so the mesh needs no repair.
Subject in_random_order(Subject subject) {
  std::mt19937_64 random(1);
  std::uint32_t* const corners = subject.indices.data();
  for (std::size_t last = 1; last < subject.indices.size() / 3; ++last) {
    const std::size_t other = random() % (last + 1);
    if (other != last) std::swap_ranges(corners + 3 * last, corners + 3 * last + 3, corners + 3 * other);
  }
  return subject;
}

Subject coarser(const Subject& subject, std::int32_t times) {
  return rescaled(subject, std::max(subject.resolution / times, 1));
}

Timing time_extraction(const DistanceField& field, const DistanceField& on_cpu, const Stopwatch& stopwatch) {
  Stream stream = stopwatch.machine->stream();
  const ExtractedMesh expected = extract_mesh(on_cpu);
  Buffer<Float3> vertices(expected.vertices.size(), field.memory());
  Buffer<Float3> normals(expected.normals.size(), field.memory());
  Buffer<std::uint32_t> indices(expected.indices.size(), field.memory());
  Buffer<MeshCounts> counts(1, field.memory());
  MeshExtractor extractor;
  const Timing timing = stopwatch.time(
      "extract the surface, with normals", indices.size() / 3, "triangles",
      [&] { extractor.extract_async(field, {vertices, normals, indices}, counts.data(), 0, stream); });
  const auto is_same_point = [&](const Float3& one, const Double3& other) {
    return glm::distance(point_of(one), point_of(rounded(other))) < 1e-2 * field.space().voxel_size;
  };
  require_right(!counts.download(stream).front().overflowed && indices.download(stream) == expected.indices &&
                    normals.download(stream) == expected.normals &&
                    std::ranges::equal(vertices.download(stream), expected.vertices, is_same_point),
                timing);
  return timing;
}

}  // namespace

Section time_field_builds(const Subject& subject, const Stopwatch& stopwatch) {
  const bool is_on_cpu = stopwatch.machine->backend() == Backend::cpu;
  Section section{"field rebuilds of " + subject.name + ", with a band of 3 unless a row gives another"};
  for (const std::int32_t times : {8, 4, 2, 1}) {
    section.timings.push_back(time_field_rebuild("", coarser(subject, times), {}, stopwatch));
  }

  const Stopwatch brief = with_few_runs(stopwatch);
  const auto time = [&](const std::string& name, const Subject& mesh, const FieldSettings& settings = {}) {
    section.timings.push_back(time_field_rebuild(name, mesh, settings, brief));
  };
  if (!is_on_cpu) time("", rescaled(subject, 2 * subject.resolution));
  const Subject heavy = is_on_cpu ? coarser(subject, 4) : subject;
  time(", band 8", heavy, {.band = 8});
  time(", band 32", heavy, {.band = 32});
  time(", with ids and colours", heavy, {.channels = {true, true, true}});
  time(", triangles in random order", in_random_order(heavy));
  const Subject fine = split_in_four(split_in_four(heavy));
  time(", each triangle split into 16", fine);
  time(", each triangle split into 16", rescaled(fine, std::max(subject.resolution / 8, 1)));
  const io::Mesh room = test::transformed(test::box_mesh({{0, 0, 0}, {8, 6, 3}}), test::slanted(0.5));
  time(", a turned box of 12 triangles instead", make_subject("box", room, heavy.resolution));

#ifdef VOXHOOD_WITH_OPENVDB
  if (!is_on_cpu) return section;
  for (const Subject* const mesh : {&heavy, &subject}) {
    section.timings.push_back(time_openvdb_level_set(*mesh, FieldSettings{}.band, brief));
  }
#endif
  return section;
}

Section time_field_operations(const Subject& whole, const Stopwatch& stopwatch) {
  const Subject subject = stopwatch.machine->backend() == Backend::cpu ? coarser(whole, 2) : whole;
  const DistanceField on_cpu = subject.field(Backend::cpu);
  const DistanceField field = on_cpu.copy_to(stopwatch.machine->memory());
  Section section{"operations on the field of " + subject.title()};
  const auto time = [&](const std::string& name, const auto& source, const auto& source_on_cpu) {
    DistanceField result(field.settings(), stopwatch.machine->stream());
    section.timings.push_back(
        time_field_build(name, result, source, source_on_cpu, with_few_runs(stopwatch)));
  };
  const auto time_operation = [&](const std::string& name, const auto& operation_on) {
    time(name, FieldOperation(operation_on(field)), FieldOperation(operation_on(on_cpu)));
  };

  section.timings.push_back(time_extraction(field, on_cpu, stopwatch));
  const double size = subject.space.voxel_size;
  const Sphere bite{subject.vertices[subject.indices.front()], size * subject.resolution / 8};
  time_operation("difference with a sphere",
                 [&](const DistanceField& from) { return FieldDifference{from, bite}; });
  time_operation("offset by 1.5 voxels",
                 [&](const DistanceField& from) { return FieldOffset{from, 1.5 * size}; });
  time_operation("redistance", [](const DistanceField& from) { return FieldRedistance{from}; });
  const Grid solid = voxelize({subject.vertices, subject.indices},
                              {.space = subject.space, .mode = Mode::solid, .backend = Backend::cpu});
  time("from the solid grid", solid.copy_to(stopwatch.machine->memory()), solid);
  return section;
}

}  // namespace voxhood::bench
