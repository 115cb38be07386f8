#include "field_maker.hpp"

namespace voxhood::view {
namespace {

/// A little is spare, since a moving mesh changes its size. All of it is downloaded, so much is not.
template <class Element>
void fit(Buffer<Element>& buffer, std::size_t count, MemoryResource& memory) {
  const std::size_t roomy = count + count / 8 + 1;
  if (buffer.size() <= count || buffer.size() > 2 * roomy) buffer = Buffer<Element>(roomy, memory);
}

}  // namespace

void FieldMaker::make(const Scene* scene, DistanceField& field, Moment& moment, StageTimes& times) {
  moment.is_field_of_grid = scene == nullptr;
  const Voxelization& wanted = moment.voxelization;
  if (scene == nullptr) {
    builder_.build(field, moment.grid.grid());
  } else if (wanted.view == View::slice || (wanted.view == View::mesh && wanted.offset < 0)) {
    // These show the inside, where the faces that one mesh buries in another shorten the distances.
    if (!moment.draft) moment.draft.emplace(field.settings());
    builder_.build(*moment.draft, *scene);
    builder_.build(field, FieldRedistance{*moment.draft});
  } else {
    builder_.build(field, *scene);
  }
  times.count(Stage::build_field);
  if (wanted.view != View::mesh) return;
  extract(field, moment);
  times.count(Stage::extract);
}

void FieldMaker::extract(const DistanceField& field, Moment& moment) {
  const double offset = moment.voxelization.offset * field.space().voxel_size;
  const auto fit_to = [&](const MeshCounts& counts) {
    fit(vertices_, counts.vertices, field.memory());
    fit(indices_, 3 * counts.triangles, field.memory());
  };
  const auto attempt = [&] {
    extractor_.extract_async(field, {.indices = indices_, .precise_vertices = vertices_}, counts_.data(),
                             offset);
    return counts_.download().front();
  };
  if (counts_.size() == 0) counts_ = Buffer<MeshCounts>(1, field.memory());
  fit_to(last_counts_);
  last_counts_ = attempt();
  if (last_counts_.overflowed) {
    fit_to(last_counts_);
    last_counts_ = attempt();
  }
  const std::vector<Double3> in_world = vertices_.download();
  std::vector<glm::vec3> in_scene(last_counts_.vertices);
  for (std::size_t vertex = 0; vertex < in_scene.size(); ++vertex) {
    in_scene[vertex] = moment.placement.to_scene(in_world[vertex]);
  }
  DrawnMesh& mesh = moment.mesh;
  fill(mesh.vertices, in_scene);
  fill(mesh.indices, indices_.download());
  mesh.vertex_count = last_counts_.vertices;
  mesh.triangle_count = last_counts_.triangles;
}

}  // namespace voxhood::view
