// As host.cpp, for docs/fields.md.
#include <glm/glm.hpp>
#include <voxhood/voxhood.hpp>

void push_out(const std::vector<glm::vec3>& vertices, const std::vector<std::uint32_t>& indices,
              std::vector<glm::vec3>& particles) {
  voxhood::DistanceField field({.space = {.voxel_size = 0.01}, .band = 3});
  voxhood::FieldBuilder builder;

  // In each frame:
  builder.build(field, {vertices, indices});
  const std::vector<voxhood::FieldSample> samples = voxhood::sample(field, particles);
  for (std::size_t number = 0; number < particles.size(); ++number) {
    const auto [x, y, z] = samples[number].gradient;
    particles[number] -= std::min(samples[number].distance, 0.0F) * glm::vec3(x, y, z);
  }
}

void sculpt(voxhood::FieldBuilder& builder, voxhood::DistanceField& field) {
  voxhood::DistanceField result(field.settings());
  builder.build(result, voxhood::FieldDifference{field, voxhood::Sphere{{0, 0, 0}, 0.2}, 0.02});
  std::swap(field, result);
}

void remesh(const voxhood::MeshView& broken) {
  const voxhood::DistanceField field = voxhood::distance_field(broken, {.space = {.voxel_size = 0.01}});
  const voxhood::ExtractedMesh mesh = voxhood::extract_mesh(field);
}

void extract_in_frame(const voxhood::DistanceField& field, voxhood::MeshExtractor& extractor,
                      voxhood::Buffer<voxhood::Float3>& vertices, voxhood::Buffer<voxhood::Float3>& normals,
                      voxhood::Buffer<std::uint32_t>& indices, voxhood::Buffer<voxhood::MeshCounts>& counts,
                      voxhood::Stream stream) {
  extractor.extract_async(field, {vertices, normals, indices}, counts.data(), /*offset=*/0, stream);
}
