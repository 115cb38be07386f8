// As host.cpp, for docs/contacts.md.
#include <voxhood/voxhood.hpp>

void add_constraint(std::size_t body, const voxhood::FieldContact& contact);

void collide_balls(const voxhood::MeshView& mesh) {
  const voxhood::DistanceField ground = voxhood::distance_field(mesh, {.space = {.voxel_size = 0.01}});
  const std::vector<voxhood::Sphere> balls{{{0, 0.5, 0}, 0.05}, {{0.2, 0.5, 0}, 0.05}};
  const voxhood::FieldContacts found = voxhood::find_contacts(ground, balls, /*margin=*/0.005);
  for (std::size_t ball = 0; ball < found.size(); ++ball) {
    for (const voxhood::FieldContact& contact : found[ball]) add_constraint(ball, contact);
  }
}

void collide_rocks(const voxhood::DistanceField& ground, const std::vector<voxhood::Double3>& points,
                   const voxhood::Rotation& rotation) {
  const voxhood::ConvexHull rock(points, ground.memory());
  const std::vector<voxhood::PlacedHull> rocks{rock.placed({0, 1, 0}), rock.placed({1, 1, 0}, rotation)};
  const std::vector<voxhood::FieldContact> deepest = voxhood::deepest_contacts(ground, rocks);
}

void collide_in_frame(const voxhood::DistanceField& ground,
                      const voxhood::Buffer<voxhood::OrientedBox>& boxes, voxhood::Stream stream) {
  voxhood::Buffer<std::uint32_t> counts(boxes.size(), ground.memory());
  voxhood::Buffer<voxhood::FieldContact> rows(8 * boxes.size(), ground.memory());
  voxhood::find_contacts_async(ground, boxes, /*margin=*/0.005, counts, rows, stream);
}

void collide_bodies(const std::vector<voxhood::DistanceField>& fields, const voxhood::Transform& pose) {
  const voxhood::FieldList list(fields);
  const std::vector<voxhood::FieldBody> bodies{{.field = 0}, {.field = 1, .transform = pose}};
  const std::vector<voxhood::BodyPair> pairs{{0, 1}};
  const voxhood::FieldContacts found = voxhood::find_contacts(list, bodies, pairs, /*margin=*/0.005);
}
