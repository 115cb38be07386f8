// Includes each public header of the release, and names what it declared. A header comes before those that
// include it, so one that no longer declares its names is not covered up by another.

#include <voxhood/backend.hpp>
namespace in_backend {
using voxhood::Stream;
using voxhood::Backend;
using voxhood::name_of;
using voxhood::why_no_cuda;
using voxhood::synchronize;
}

#include <voxhood/error.hpp>
namespace in_error {
using voxhood::Error;
}

#include <voxhood/memory.hpp>
namespace in_memory {
using voxhood::MemoryResource;
using voxhood::default_memory;
}

#include <voxhood/buffer.hpp>
namespace in_buffer {
using voxhood::Buffer;
}

#include <voxhood/vector.hpp>
namespace in_vector {
using voxhood::Int3;
using voxhood::Double3;
using voxhood::Float3;
using voxhood::Box;
}

#include <voxhood/attributes.hpp>
namespace in_attributes {
using voxhood::kNoIndex;
using voxhood::kNoId;
using voxhood::Color;
using voxhood::Channels;
using voxhood::AttributeArrays;
}

#include <voxhood/build_status.hpp>
namespace in_build_status {
using voxhood::InputFault;
using voxhood::BuildStatus;
}

#include <voxhood/grid_space.hpp>
namespace in_grid_space {
using voxhood::kCoordinateLimit;
using voxhood::GridSpace;
}

#include <voxhood/grid_view.hpp>
namespace in_grid_view {
using voxhood::GridView;
}

#include <voxhood/grid.hpp>
namespace in_grid {
using voxhood::kMaxCapacity;
using voxhood::Mode;
using voxhood::name_of;
using voxhood::GridSettings;
using voxhood::Grid;
}

#include <voxhood/operations.hpp>
namespace in_operations {
using voxhood::Union;
using voxhood::Intersection;
using voxhood::Difference;
using voxhood::Adjacency;
using voxhood::Dilation;
using voxhood::Erosion;
using voxhood::Coarsening;
using voxhood::Selection;
using voxhood::Operation;
}

#include <voxhood/shapes.hpp>
namespace in_shapes {
using voxhood::Ray;
using voxhood::Sphere;
using voxhood::Capsule;
using voxhood::Rotation;
using voxhood::OrientedBox;
using voxhood::InstanceFilter;
}

#include <voxhood/spans.hpp>
namespace in_spans {
using voxhood::PointSpan;
using voxhood::VoxelSpan;
using voxhood::IndexSpan;
using voxhood::ColorSpan;
using voxhood::MeshView;
}

#include <voxhood/transform.hpp>
namespace in_transform {
using voxhood::Transform;
}

#include <voxhood/editor.hpp>
namespace in_editor {
using voxhood::PlacedMesh;
using voxhood::Brush;
using voxhood::Paint;
using voxhood::EditStatus;
using voxhood::Editor;
}

#include <voxhood/scene.hpp>
namespace in_scene {
using voxhood::Instance;
using voxhood::Scene;
}

#include <voxhood/voxelizer.hpp>
namespace in_voxelizer {
using voxhood::Voxelizer;
using voxhood::voxelize;
}

#include <voxhood/aging_grid.hpp>
namespace in_aging_grid {
using voxhood::AgingGrid;
}

#include <voxhood/attribute_queries.hpp>
namespace in_attribute_queries {
using voxhood::index_voxels;
using voxhood::index_voxels_async;
using voxhood::index_points;
using voxhood::index_points_async;
using voxhood::Attributes;
using voxhood::read_attributes;
}

#include <voxhood/contact.hpp>
namespace in_contact {
using voxhood::kMaxContacts;
using voxhood::Contact;
}

#include <voxhood/hit.hpp>
namespace in_hit {
using voxhood::Hit;
}

#include <voxhood/placed_grid.hpp>
namespace in_placed_grid {
using voxhood::PlacedGrid;
}

#include <voxhood/collision.hpp>
namespace in_collision {
using voxhood::cast_ray;
using voxhood::ray_hits;
using voxhood::overlaps;
using voxhood::count_overlaps;
using voxhood::for_each_overlap;
using voxhood::sweep;
using voxhood::find_contacts;
using voxhood::closest_point;
}

#include <voxhood/collision_batches.hpp>
namespace in_collision_batches {
using voxhood::ShapeSpan;
using voxhood::cast_rays;
using voxhood::cast_rays_async;
using voxhood::rays_hit;
using voxhood::rays_hit_async;
using voxhood::overlaps;
using voxhood::overlaps_async;
using voxhood::count_overlaps;
using voxhood::count_overlaps_async;
using voxhood::list_overlaps;
using voxhood::list_overlaps_async;
using voxhood::sweep;
using voxhood::sweep_async;
using voxhood::find_contacts;
using voxhood::find_contacts_async;
using voxhood::closest_points;
using voxhood::closest_points_async;
}

#include <voxhood/hash.hpp>
namespace in_hash {
using voxhood::Mixer;
}

#include <voxhood/insert_result.hpp>
namespace in_insert_result {
using voxhood::InsertResult;
}

#include <voxhood/listing.hpp>
namespace in_listing {
using voxhood::AttributeRanges;
using voxhood::attribute_ranges;
using voxhood::VoxelBox;
using voxhood::list_voxels_in;
using voxhood::list_voxels_in_async;
using voxhood::list_in_morton_order;
using voxhood::count_per_instance;
using voxhood::count_per_instance_async;
using voxhood::JoinedVoxel;
using voxhood::join_attributes;
using voxhood::join_attributes_async;
}

#include <voxhood/lookup.hpp>
namespace in_lookup {
using voxhood::Lookup;
}

#include <voxhood/map_settings.hpp>
namespace in_map_settings {
using voxhood::MapSettings;
using voxhood::MapStatus;
using voxhood::MapStatistics;
}

#include <voxhood/reductions.hpp>
namespace in_reductions {
using voxhood::Replace;
using voxhood::Sum;
using voxhood::Min;
using voxhood::Max;
using voxhood::Or;
}

#include <voxhood/map_view.hpp>
namespace in_map_view {
using voxhood::MapView;
using voxhood::MapWriter;
}

#include <voxhood/map.hpp>
namespace in_map {
using voxhood::Map;
}

#include <voxhood/neighbor_view.hpp>
namespace in_neighbor_view {
using voxhood::NeighborView;
}

#include <voxhood/neighbors.hpp>
namespace in_neighbors {
using voxhood::NeighborSettings;
using voxhood::NeighborSearch;
using voxhood::Neighbors;
using voxhood::find_neighbors;
using voxhood::find_neighbors_async;
}

#include <voxhood/pairs.hpp>
namespace in_pairs {
using voxhood::InstancePair;
using voxhood::Pairs;
using voxhood::PairArrays;
using voxhood::PairTracker;
}

#include <voxhood/queries.hpp>
namespace in_queries {
using voxhood::contains_voxels;
using voxhood::contains_voxels_async;
using voxhood::contains_points;
using voxhood::contains_points_async;
using voxhood::list_voxels;
using voxhood::list_voxels_async;
using voxhood::count_shared_voxels;
using voxhood::count_shared_voxels_async;
using voxhood::list_shared_voxels;
using voxhood::list_shared_voxels_async;
}

#include <voxhood/statistics.hpp>
namespace in_statistics {
using voxhood::Statistics;
using voxhood::statistics;
}

#include <voxhood/voxhood.hpp>

#include <voxhood/baselines/keys.hpp>
namespace in_baselines_keys {
using voxhood::baselines::kCellLimit;
using voxhood::baselines::packed_key;
using voxhood::baselines::packed_cell;
using voxhood::baselines::morton_key;
}

#include <voxhood/baselines/sorted_array_view.hpp>
namespace in_baselines_sorted_array_view {
using voxhood::baselines::Range;
using voxhood::baselines::SortedArrayView;
}

#include <voxhood/baselines/sorted_array.hpp>
namespace in_baselines_sorted_array {
using voxhood::baselines::Search;
using voxhood::baselines::SortedArray;
}

#include <voxhood/baselines/table.hpp>
namespace in_baselines_table {
using voxhood::baselines::Method;
using voxhood::baselines::kMethods;
using voxhood::baselines::name_of;
using voxhood::baselines::has_load_factor;
using voxhood::baselines::wants_morton_keys;
using voxhood::baselines::key_for;
using voxhood::baselines::TableSettings;
using voxhood::baselines::AnyView;
using voxhood::baselines::Table;
}

#include <voxhood/baselines/voxel_table.hpp>
namespace in_baselines_voxel_table {
using voxhood::baselines::Cells;
using voxhood::baselines::VoxelTableView;
using voxhood::baselines::VoxelTable;
using voxhood::baselines::glsl_block;
using voxhood::baselines::contains_voxels_async;
using voxhood::baselines::contains_points_async;
}

#include <voxhood/io/mesh.hpp>
namespace in_io_mesh {
using voxhood::io::Mesh;
using voxhood::io::visible_faces;
}

#include <voxhood/io/model.hpp>
namespace in_io_model {
using voxhood::io::Model;
}

#include <voxhood/io/progress.hpp>
namespace in_io_progress {
using voxhood::io::OnProgress;
}

#include <voxhood/io/read.hpp>
namespace in_io_read {
using voxhood::io::ReadSettings;
using voxhood::io::read;
using voxhood::io::read_mesh;
using voxhood::io::read_model;
using voxhood::io::read_voxels;
}

#include <voxhood/io/write.hpp>
namespace in_io_write {
using voxhood::io::WriteSettings;
using voxhood::io::write_voxels;
using voxhood::io::stores_colors;
}

#include <voxhood/io.hpp>

#ifdef WITH_GL
#include <voxhood/gl/interop.hpp>
namespace in_gl_interop {
using voxhood::gl::glsl_source;
using voxhood::gl::Shared;
using voxhood::gl::InteropSettings;
using voxhood::gl::Interop;
}

#include <voxhood/gl/shared_grid.hpp>
namespace in_gl_shared_grid {
using voxhood::gl::Part;
using voxhood::gl::BufferRange;
using voxhood::gl::SharedGrid;
}

#include <voxhood/gl/shared_mesh.hpp>
namespace in_gl_shared_mesh {
using voxhood::gl::VertexArray;
using voxhood::gl::IndexArray;
using voxhood::gl::MeshBuffers;
using voxhood::gl::SharedMesh;
}

#include <voxhood/gl.hpp>
#endif

// Calls into each library. The manual's code is linked in too, so all that it calls must be defined.
int main() {
  voxhood::synchronize(voxhood::Backend::cpu);
  if (voxhood::baselines::name_of(voxhood::baselines::Method::cuckoo).empty()) return 1;
  if (!voxhood::io::stores_colors("part.vox")) return 1;
#ifdef WITH_GL
  if (voxhood::gl::glsl_source().empty()) return 1;
#endif
}
