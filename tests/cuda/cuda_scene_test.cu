// Scenes, attributes and points in a program with its own CUDA code.
#include "common/cuda_handles.cuh"
#include "support/catch.hpp"
#include "support/grids.hpp"

namespace voxhood::test {
namespace {

__global__ void line_up(Transform* transforms, double spacing) {
  transforms[blockIdx.x] = {{{1, 0, 0, spacing * blockIdx.x}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
}

__global__ void read_instance(GridView grid, Int3 voxel, std::uint32_t* id) {
  const std::uint32_t index = grid.index_of_voxel(voxel);
  *id = index == kNoIndex ? kNoId : grid.attributes().instance_ids[index];
}

__global__ void sum_distances(NeighborView neighbors, float3 position, double* sum) {
  *sum = 0;
  neighbors.for_each_neighbor(position, [&](std::uint32_t /*point*/, double squared) { *sum += squared; });
}

__global__ void collide(GridView grid, double* answers) {
  const Sphere sphere{{23, 3, 8}, 1};
  Contact contact;
  answers[0] = cast_ray(grid, {sphere.center, {0, 0, -1}}).distance;
  answers[1] = sweep(grid, sphere, {0, 0, -9}).distance;
  answers[2] = find_contacts(grid, sphere, 2, &contact, 1) == 1 ? contact.separation : -1;
  answers[3] = static_cast<double>(count_overlaps(grid, PlacedGrid{grid, Transform::translation({0, 0, 5})}));
}

std::vector<Instance> numbered(std::uint32_t count) {
  std::vector<Instance> instances(count);
  for (std::uint32_t number = 0; number < count; ++number) instances[number].id = 100 + number;
  return instances;
}

}  // namespace

TEST_CASE("A solid scene replays as a graph, whose size does not follow the instances", "[.][cuda]") {
  const auto owned_stream = new_stream();
  Stream stream = owned_stream.get();
  Grid grid({.mode = Mode::solid,
             .channels = {.instance_ids = true},
             .capacity = 200'000,
             .backend = Backend::cuda});
  io::Mesh no_lid = box_mesh({{0, 0, 0}, {6, 6, 6}});
  no_lid.indices.resize(30);
  const Buffer<Double3> vertices(no_lid.vertices, grid.memory());
  const Buffer<std::uint32_t> indices(no_lid.indices, grid.memory());
  const std::vector<MeshView> meshes{{vertices, indices}};
  Buffer<std::uint32_t> id(1, grid.memory());

  std::vector<std::size_t> nodes;
  for (const std::uint32_t count : {3U, 3000U}) {
    Scene scene(meshes, numbered(count), grid.memory(), stream);
    Buffer<Transform> transforms(count, grid.memory());
    Voxelizer voxelizer;
    voxelizer.reserve(grid, scene, stream);
    const auto graph = capture(
        stream,
        [&] {
          scene.move_async(transforms, stream);
          voxelizer.build_async(grid, scene, stream);
          read_instance<<<1, 1, 0, stream>>>(grid.view(), Int3{20, 0, 0}, id.data());
        },
        &nodes.emplace_back());
    for (const std::uint32_t spacing : {10U, 20U}) {
      line_up<<<count, 1, 0, stream>>>(transforms.data(), spacing);
      check_cuda(cudaGraphLaunch(graph.get(), stream));
      CHECK(statistics(grid, stream).voxels == std::uint64_t{count} * 6 * 6 * 6);
      CHECK(id.download(stream).front() == 100 + 20 / spacing);
    }
  }
  CHECK(nodes[0] == nodes[1]);
  CHECK_THROWS_WITH(Voxelizer().build(grid, Scene({}, {}, default_memory(Backend::cpu))), says("cpu memory"));
}

TEST_CASE("A textured build replays as a graph, which reads the image anew", "[.][cuda]") {
  const auto owned_stream = new_stream();
  Stream stream = owned_stream.get();
  Grid grid(
      {.channels = {.colors = true}, .backend = Backend::cuda, .coloring = Coloring::mean, .cuts_out = true});
  const Buffer<Float3> vertices(std::vector<Float3>{{0, 0, 0}, {3, 0, 0}, {0, 3, 0}}, grid.memory());
  const Buffer<std::uint32_t> indices(std::vector{0U, 1U, 2U}, grid.memory());
  const Buffer<TexCoord> tex_coords(std::vector<TexCoord>{{0, 0}, {1, 0}, {0, 1}}, grid.memory());
  Buffer<Color> texels(std::size_t{300} * 300, grid.memory());
  std::vector<Material> materials{{.image = {texels.data(), 300, 300}, .alpha_mode = AlphaMode::mask}};
  const MeshView mesh{vertices, indices, {}, {}, {materials, {}, tex_coords}};
  Voxelizer voxelizer;
  voxelizer.reserve(grid, mesh, stream);
  const auto graph = capture(stream, [&] { voxelizer.build_async(grid, mesh, {}, stream); });
  materials = {};
  for (const Color color : {Color{200, 100, 50, 255}, Color{1, 2, 3, 0}}) {
    texels.upload(std::vector(texels.size(), color), stream);
    check_cuda(cudaGraphLaunch(graph.get(), stream));
    CHECK((read_attributes(grid, stream).colors == std::vector(color.alpha == 0 ? 0 : 10, color)));
  }
}

TEST_CASE("A tracker and collision queries replay as a graph", "[.][cuda]") {
  const auto owned_stream = new_stream();
  Stream stream = owned_stream.get();
  PairTracker tracker({.backend = Backend::cuda});
  MemoryResource& memory = tracker.grid().memory();
  const io::Mesh box = box_mesh({{0, 0, 0}, {5.5, 5.5, 5.5}});
  const Buffer<Double3> vertices(box.vertices, memory);
  const Buffer<std::uint32_t> indices(box.indices, memory);
  Scene scene(std::vector<MeshView>{{vertices, indices}}, numbered(50), memory, stream);
  Buffer<Transform> transforms(50, memory);
  Buffer<double> answers(4, memory);
  const Buffer<Ray> rays(std::vector<Ray>{{{-4, 1, 1}, {1, 0, 0}}}, memory);
  Buffer<Hit> hits(1, memory);
  tracker.reserve(scene, 5000, stream);
  const auto graph = capture(stream, [&] {
    scene.move_async(transforms, stream);
    tracker.update_async(scene, stream);
    cast_rays_async(tracker.grid(), rays, hits, {}, stream);
    collide<<<1, 1, 0, stream>>>(tracker.grid().view(), answers.data());
  });
  for (const auto& [spacing, began, ended] :
       {std::tuple(4, 49U, 0U), std::tuple(2, 48U, 0U), std::tuple(10, 0U, 97U)}) {
    line_up<<<50, 1, 0, stream>>>(transforms.data(), spacing);
    check_cuda(cudaGraphLaunch(graph.get(), stream));
    CHECK(tracker.read(stream).began.size() == began);
    CHECK(tracker.read(stream).ended.size() == ended);
  }
  CHECK(hits.download(stream).front().distance == 4);
  const std::vector<double> found = answers.download(stream);
  CHECK(std::ranges::equal(found, std::vector{2.0, 1.0, 1.0, 50.0 * 36},
                           [](double a, double b) { return std::abs(a - b) < 1e-6; }));
}

TEST_CASE("A neighbour search replays as a graph while the points move", "[.][cuda]") {
  const auto owned_stream = new_stream();
  Stream stream = owned_stream.get();
  NeighborSearch search({.radius = 1.5, .backend = Backend::cuda});
  std::vector<float3> host_points(20'000);
  Buffer<float3> points(host_points.size(), search.grid().memory());
  Buffer<double> sum(1, search.grid().memory());
  search.reserve(points.size(), 10'000, stream);
  const auto graph = capture(stream, [&] {
    search.build_async(points, stream);
    sum_distances<<<1, 1, 0, stream>>>(search.view(), float3{0, 0, 0}, sum.data());
  });
  for (const auto& [spacing, expected] : {std::pair(1.0F, 2.0), std::pair(0.5F, 7.0)}) {
    float x = -100 * spacing;
    for (float3& point : host_points) point = {x += spacing, 0, 0};
    points.upload(host_points, stream);
    check_cuda(cudaGraphLaunch(graph.get(), stream));
    CHECK(sum.download(stream).front() == expected);
  }
  CHECK_THROWS_WITH(search.build_async(host_points, stream), says("host memory"));
}

}  // namespace voxhood::test
