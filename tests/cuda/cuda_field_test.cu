#include <thrust/execution_policy.h>
#include <thrust/transform.h>

#include "common/cuda_handles.cuh"
#include "common/shapes.hpp"
#include "support/catch.hpp"
#include "voxhood/voxhood.hpp"

namespace voxhood::test {
namespace {

struct HeightAbove {
  FieldView field;

  __host__ __device__ float operator()(Double3 point) const {
    return cast_ray(field, {point, {0, 0, -1}}).distance - field.sample(point).distance;
  }
};

struct SeparationOfBall {
  FieldView field;

  __host__ __device__ float operator()(Double3 center) const {
    return deepest_contact(field, Sphere{center, 5}, 1).separation;
  }
};

}  // namespace

TEST_CASE("Contacts, sweeps and pairs of bodies replay from a graph", "[cuda]") {
  const Owned<CUstream_st> stream = new_stream();
  const DistanceField field = distance_field(box_mesh({{-9, -9, -9}, {9, 9, 0}}).view(), {});
  const FieldList fields({&field, 1});
  Buffer<Box> boxes(std::vector<Box>(1), field.memory());
  Buffer<FieldBody> bodies(std::vector<FieldBody>(2), field.memory());
  const Buffer<BodyPair> pairs(std::vector<BodyPair>{{0, 1}}, field.memory());
  const Buffer<Double3> motions(std::vector<Double3>{{0, 0, -5}}, field.memory());
  Buffer<std::uint32_t> counts(2, field.memory());
  Buffer<FieldContact> rows(8, field.memory());
  Buffer<FieldHit> hits(1, field.memory());
  const Owned<CUgraphExec_st> graph = capture(stream.get(), [&] {
    find_contacts_async(field, boxes, 1, {counts.data(), 1}, {rows.data(), 4}, stream.get());
    find_contacts_async(fields, bodies, pairs, 1, {counts.data() + 1, 1}, {rows.data() + 4, 4}, stream.get());
    sweep_async(field, boxes, motions, hits, stream.get());
  });
  boxes.upload(std::vector<Box>{{{-2, -2, 0.5}, {2, 2, 4}}}, stream.get());
  bodies.upload(std::vector<FieldBody>{{}, {0, Transform::translation({1, 2, 9.5})}}, stream.get());
  check_cuda(cudaGraphLaunch(graph.get(), stream.get()));

  CHECK(counts.download(stream.get()) == std::vector<std::uint32_t>{4, 4});
  for (const FieldContact& contact : rows.download(stream.get())) {
    CHECK(std::abs(contact.separation - 0.5) < 0.01);
  }
  CHECK(std::abs(hits.download(stream.get()).front().distance - 0.5) < 0.01);
}

TEST_CASE("A field's builds, queries and extraction replay from a graph", "[cuda]") {
  const Owned<CUstream_st> stream = new_stream();
  const FieldSettings settings{.channels = {.triangle_ids = true}, .capacity = 20'000};
  DistanceField field(settings);
  DistanceField carved(settings);
  DistanceField swollen(settings);
  io::Mesh mesh = torus_mesh(30, 12, 16);
  Buffer<Double3> corners(mesh.vertices, field.memory());
  const Buffer<std::uint32_t> triangles(mesh.indices, field.memory());
  Buffer<FieldSample> samples(corners.size(), field.memory());
  Buffer<std::uint32_t> indices(500'000, field.memory());
  Buffer<MeshCounts> counts(1, field.memory());
  const Sphere bite{{30, 0, 0}, 9};
  FieldBuilder builder;
  MeshExtractor extractor;
  const auto frame = [&] {
    builder.build_async(field, {corners, triangles}, {}, stream.get());
    builder.build_async(carved, FieldDifference{field, bite, 1}, stream.get());
    builder.build_async(swollen, FieldOffset{carved, 1}, stream.get());
    sample_async(field, corners, samples, stream.get());
    extractor.extract_async(swollen, {.indices = indices}, counts.data(), 0, stream.get());
  };
  frame();
  const Owned<CUgraphExec_st> graph = capture(stream.get(), frame);
  mesh = transformed(mesh, slanted(0.4));
  corners.upload(mesh.vertices, stream.get());
  check_cuda(cudaGraphLaunch(graph.get(), stream.get()));
  check_cuda(cudaGraphLaunch(graph.get(), stream.get()));

  const FieldSettings on_cpu{.backend = Backend::cpu};
  DistanceField first = distance_field(mesh.view(), on_cpu);
  DistanceField second(on_cpu);
  FieldBuilder().build(second, FieldDifference{first, bite, 1});
  FieldBuilder().build(first, FieldOffset{second, 1});
  std::vector<std::uint32_t> found = indices.download(stream.get());
  found.resize(3 * counts.download(stream.get()).front().triangles);
  CHECK((found == extract_mesh(first).indices));
  for (const FieldSample& sample : samples.download(stream.get())) REQUIRE(std::abs(sample.distance) < 0.3);
}

TEST_CASE("A user's kernel queries a field through its view", "[cuda]") {
  const DistanceField field = distance_field(box_mesh({{-9, -9, -9}, {9, 9, 0}}).view(), {});
  const Buffer<Double3> points(std::vector<Double3>{{1, 2, 0.7}, {-3, 0.5, 1.2}}, field.memory());
  Buffer<float> differences(points.size(), field.memory());
  thrust::transform(thrust::device, points.begin(), points.end(), differences.begin(),
                    HeightAbove{field.view()});
  for (const float difference : differences.download()) CHECK(std::abs(difference) < 0.001);
  const Buffer<Double3> centers(std::vector<Double3>{{1, 2, 5.5}, {-3, 0.5, 5.5}}, field.memory());
  thrust::transform(thrust::device, centers.begin(), centers.end(), differences.begin(),
                    SeparationOfBall{field.view()});
  for (const float separation : differences.download()) CHECK(std::abs(separation - 0.5) < 0.01);
}

}  // namespace voxhood::test
