// The manual's code that no other sample has. It is compiled, and tests/project/docs_test.py compares the
// manual with it.
#include <glm/glm.hpp>
#include <voxhood/baselines/voxel_table.hpp>
#include <voxhood/gl.hpp>
#include <voxhood/io.hpp>
#include <voxhood/map.hpp>
#include <voxhood/voxhood.hpp>

using Positions = std::vector<glm::vec3>;
using Indices = std::vector<std::uint16_t>;

struct Vertex {
  glm::vec3 position;
  glm::vec3 normal;
};

struct Rgb {
  float red, green, blue;
};

template <>
inline constexpr voxhood::ElementType voxhood::kElementType<Rgb>{voxhood::ScalarType::float32, 3};

void cloth(const Positions& level_vertices, const Indices& level_indices, const Positions& cloth_vertices,
           const Indices& cloth_indices, const std::atomic<bool>& running) {
  const voxhood::GridSettings settings{.space = {.voxel_size = 0.01}};
  const voxhood::Grid level = voxhood::voxelize({level_vertices, level_indices}, settings);

  voxhood::Grid cloth(settings);
  voxhood::Voxelizer voxelizer;
  while (running) {
    voxelizer.build(cloth, {cloth_vertices, cloth_indices});
    const std::vector<voxhood::Int3> touching = voxhood::list_shared_voxels(level, cloth);
  }
}

void meshes(voxhood::Voxelizer& voxelizer, voxhood::Grid& grid, const Positions& positions,
            const Indices& indices, const Vertex* vertices, std::size_t vertex_count,
            const std::uint32_t* first_index, std::size_t index_count, const glm::mat4& model_matrix) {
  const voxhood::MeshView packed{positions, indices};
  const voxhood::MeshView interleaved{{&vertices[0].position.x, vertex_count, sizeof(Vertex)},
                                      {first_index, index_count}};
  voxelizer.build(grid, packed, voxhood::Transform::from_columns(model_matrix));
}

void scenes(voxhood::Voxelizer& voxelizer, voxhood::Grid& grid, voxhood::PointSpan device_vertices,
            voxhood::IndexSpan device_indices, const voxhood::io::Mesh& floor, const voxhood::Transform& pose,
            std::span<const voxhood::Transform> transforms, voxhood::Stream stream) {
  const std::vector<voxhood::MeshView> meshes{{device_vertices, device_indices}, floor.view()};
  const std::vector<voxhood::Instance> instances{{.mesh = 0, .transform = pose, .id = 7},
                                                 {.mesh = 1, .encloses = false}};
  voxhood::Scene scene(meshes, instances, grid.memory());

  scene.move_async(transforms, stream);
  voxelizer.build_async(grid, scene, stream);

  voxhood::PairTracker tracker({.space = {.voxel_size = 0.01}});
  tracker.update(scene);
  const auto [touching, began, ended] = tracker.read();
}

void points(voxhood::Voxelizer& voxelizer, const Positions& points) {
  voxhood::Grid grid({.space = {.voxel_size = 0.05}, .channels = {.voxels = true}});
  std::vector<std::uint32_t> indices(points.size());
  voxelizer.build_points(grid, points, indices);

  voxhood::AgingGrid map({.space = {.voxel_size = 0.05}}, /*lifetime=*/30);
  map.add_frame(points);
}

void colored_points(voxhood::Voxelizer& voxelizer, const Positions& points,
                    const std::vector<voxhood::Color>& colors) {
  voxhood::Grid cloud({.space = {.voxel_size = 0.05}, .channels = {.colors = true}});
  voxelizer.build_points(cloud, points);
  voxelizer.scatter_layer(cloud, "colors", points, colors, voxhood::Reduction::mean);
}

void layers(voxhood::Voxelizer& voxelizer, voxhood::Grid& grid, const Positions& points,
            const std::vector<float>& temperatures, const Positions& probes) {
  grid.add_layer<float>("heat", /*fill=*/20.0F);
  grid.add_layer<glm::vec3>("light", glm::vec3(0), voxhood::OnRebuild::keep);
  grid.add_layer<Rgb>("albedo");

  voxelizer.build_points(grid, points);
  voxelizer.scatter_layer(grid, "heat", points, temperatures, voxhood::Reduction::mean);

  const std::vector<float> at_probes = voxhood::gather_layer<float>(grid, "heat", probes);

  std::vector<float> heat = voxhood::read_layer<float>(grid, "heat");
  for (float& value : heat) value *= 0.5F;
  voxhood::write_layer(grid, "heat", heat);
}

void bind_heat(const voxhood::gl::SharedGrid& voxels) {
  voxels.bind(0);
  voxels.bind_writable(1, "heat");
}

std::uint64_t voxels_under_water(const voxhood::GridView& grid, double water_y) {
  std::uint64_t count = 0;
  voxhood::traverse(grid, [&](const voxhood::GridCell& cell) {
    if (cell.box.min.y >= water_y) return voxhood::TraversalAction::skip;
    if (!cell.is_full || cell.box.max.y > water_y) return voxhood::TraversalAction::enter;
    const auto side = static_cast<std::uint64_t>(cell.side);
    count += side * side * side;
    return voxhood::TraversalAction::skip;
  });
  return count;
}

void edits(voxhood::Grid& grid, const voxhood::Grid& other, const voxhood::MeshView& mesh,
           const voxhood::Transform& pose) {
  voxhood::Editor editor;
  editor.carve(grid, voxhood::Sphere{{0, 1, 0}, 0.2});
  editor.add(grid, voxhood::PlacedMesh{mesh, pose}, {.instance_id = 7});

  voxhood::Grid both({.space = grid.space(), .mode = voxhood::Mode::solid});
  editor.build(both, voxhood::Intersection{grid, other});
}

void crater(voxhood::Editor& editor, voxhood::Grid& grid) {
  editor.carve(grid, voxhood::Sphere{{0, 1, 0}, 0.2}, {.reveals_material = true});
}

void files() {
  const voxhood::io::Mesh mesh = voxhood::io::read_mesh("part.stl");
  const voxhood::Grid grid =
      voxhood::voxelize(mesh.view(), {.space = voxhood::GridSpace::fit(mesh.bounds(), 512)});
  voxhood::io::write_voxels(grid, "part.vxh");
  const voxhood::Grid again = voxhood::io::read_voxels("part.vxh");
}

void field_files(const voxhood::DistanceField& field) {
  voxhood::io::write_field(field, "field.vxh");
  const voxhood::DistanceField again = voxhood::io::read_field("field.vxh");
  voxhood::io::write_mesh(voxhood::extract_mesh(again), "surface.ply");
}

void map(const std::vector<voxhood::Int3>& cells, const std::vector<float>& amounts,
         const std::vector<voxhood::Int3>& probes, const std::vector<voxhood::Int3>& cooled) {
  voxhood::Map<voxhood::Int3, float, voxhood::Sum> heat({.capacity = 1'000'000});
  heat.insert(cells, amounts);
  const std::vector<std::optional<float>> found = heat.find(probes);
  heat.erase(cooled);
}

void baselines(const voxhood::Grid& grid, std::span<const std::uint32_t> keys,
               std::span<const std::uint32_t> values, std::span<const std::uint32_t> queries,
               std::span<std::uint32_t> answers, std::uint32_t missing, voxhood::PointSpan points,
               std::span<std::uint8_t> touches) {
  using namespace voxhood::baselines;

  Table<std::uint32_t> table({.method = Method::cuckoo});
  table.build(keys, values);
  table.find_async(queries, answers, missing);

  const VoxelTable perfect(grid, Cells::bricks, {.method = Method::perfect});
  contains_points_async(perfect, points, touches);
}
