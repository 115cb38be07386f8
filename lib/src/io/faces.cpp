// The faces between set and empty voxels, as a mesh.
#include "voxhood/detail/table/faces.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "io/brick_walk.hpp"
#include "io/limits.hpp"
#include "io/rectangles.hpp"
#include "io/voxel_order.hpp"
#include "io/writers.hpp"
#include "voxhood/io/mesh.hpp"

namespace voxhood {
namespace detail {
namespace {

/// The rest of a write's progress is for the file.
constexpr double kShareOfMeshing = 0.7;

/// In the order of `beside`.
using FaceMasks = std::array<std::uint64_t, 6>;

FaceMasks open_faces(const BrickTable& table, const Brick& brick) {
  FaceMasks faces{};
  for (int face = 0; face < kFaces; ++face) {
    const BrickKey key = brick_beyond(brick.key, face);
    faces[static_cast<std::size_t>(face)] =
        brick.mask & ~cells_next_to(brick.mask, key.is_in_range() ? table.cells_of(key) : 0, face);
  }
  return faces;
}

template <class Visit>
void for_each_outer_brick(const BrickTable& table, Visit visit) {
  const auto is_buried = [&](BrickKey full) {
    return std::ranges::all_of(std::array{0, 1, 2, 3, 4, 5}, [&](int face) {
      const BrickKey key = brick_beyond(full, face);
      return key.is_in_range() && table.mask_of(key.order()) == 0 && table.lies_in_full_cell(key);
    });
  };
  for_each_brick(table, is_buried, visit);
}

std::uint64_t count_faces(const BrickTable& table) {
  std::uint64_t count = 0;
  for_each_outer_brick(table, [&](const Brick& brick) {
    for (const std::uint64_t cells : open_faces(table, brick)) count += count_bits(cells);
    check_limit(count, kMaxVisibleFaces, "or more visible faces", kUseVxh);
  });
  return count;
}

/// Rectangles of one colour share their corners. They arrive slab by slab along x, so few corners need to be
/// remembered.
class FaceMesh {
 public:
  FaceMesh(const Grid& grid, std::uint64_t rectangles)
      : space_(grid.space()), has_colors_(grid.channels().colors) {
    mesh_.indices.reserve(6 * rectangles);
  }

  void add(const FaceRectangle& rectangle) {
    numbers_.erase(numbers_.begin(), numbers_.lower_bound(slab_of(rectangle.low[0])));
    const auto axis = static_cast<std::size_t>(axis_of(rectangle.face));
    const std::size_t up = looks_up(rectangle.face) ? 1 : 0;
    const std::size_t first = (axis + 2 - up) % 3;
    const std::size_t second = (axis + 1 + up) % 3;
    const auto& low = rectangle.low;
    const auto& end = rectangle.end;
    const auto number_at = [&](std::int32_t along_first, std::int32_t along_second) {
      Corner corner{0, 0, 0, std::bit_cast<std::int32_t>(rectangle.color)};
      corner[axis] = looks_up(rectangle.face) ? end[axis] : low[axis];
      corner[first] = along_first;
      corner[second] = along_second;
      return number_of(corner);
    };
    const std::array quad{number_at(low[first], low[second]), number_at(end[first], low[second]),
                          number_at(end[first], end[second]), number_at(low[first], end[second])};
    mesh_.indices.insert(mesh_.indices.end(), {quad[0], quad[1], quad[2], quad[0], quad[2], quad[3]});
  }

  io::Mesh take() { return std::move(mesh_); }

 private:
  /// A lattice point and a colour.
  using Corner = std::array<std::int32_t, 4>;

  struct HashCorner {
    std::size_t operator()(const Corner& corner) const {
      const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(corner);
      return mix64(mix64(low) ^ high);
    }
  };

  static std::int32_t slab_of(std::int32_t x) { return x >> 2; }

  std::uint32_t number_of(const Corner& corner) {
    const auto [entry, is_new] =
        numbers_[slab_of(corner[0])].try_emplace(corner, static_cast<std::uint32_t>(mesh_.vertices.size()));
    if (is_new) {
      const auto [size, origin] = space_;
      mesh_.vertices.emplace_back(origin.x + size * corner[0], origin.y + size * corner[1],
                                  origin.z + size * corner[2]);
      if (has_colors_) mesh_.colors.push_back(std::bit_cast<Color>(corner[3]));
    }
    return entry->second;
  }

  GridSpace space_;
  bool has_colors_;
  io::Mesh mesh_;
  std::map<std::int32_t, std::unordered_map<Corner, std::uint32_t, HashCorner>> numbers_;  ///< By slab.
};

io::Mesh single_faces_of(const HostGrid& grid, Progress& progress) {
  const BrickTable table = grid.table();
  FaceMesh mesh(grid.grid(), count_faces(table));
  std::vector<Brick> bricks;
  for_each_outer_brick(table, [&](const Brick& brick) { bricks.push_back(brick); });
  sort_bricks(bricks, {0, 1, 2});
  ShownColors colors(grid);
  progress.start_part(kShareOfMeshing);
  std::size_t done = 0;
  for (const Brick& brick : bricks) {
    int face = 0;
    for (const std::uint64_t cells : open_faces(table, brick)) {
      for_each_cell(cells, [&](std::uint32_t cell) {
        const Int3 voxel = brick.key.voxel(cell);
        mesh.add(FaceRectangle::of_voxel(voxel, face, colors.of(voxel)));
      });
      ++face;
    }
    progress.at(done++, bricks.size());
  }
  return mesh.take();
}

std::vector<FaceRectangle> rectangles_of(const HostGrid& grid, Progress& progress) {
  const BrickTable table = grid.table();
  count_faces(table);  // Refuses too many.
  std::array<std::vector<Brick>, kFaces> open;
  for_each_outer_brick(table, [&](const Brick& brick) {
    const FaceMasks faces = open_faces(table, brick);
    for (std::size_t face = 0; face < faces.size(); ++face) {
      if (faces[face] != 0) open[face].push_back({brick.key, faces[face]});
    }
  });
  ShownColors colors(grid);
  std::vector<FaceRectangle> rectangles;
  int face = 0;
  for (std::vector<Brick>& bricks : open) {
    progress.start_part(kShareOfMeshing / 2 * (face + 1) / kFaces);
    merge_faces(std::move(bricks), face++, colors, progress, rectangles);
  }
  return rectangles;
}

io::Mesh merged_faces_of(const HostGrid& grid, Progress& progress) {
  std::vector<FaceRectangle> rectangles = rectangles_of(grid, progress);
  std::ranges::sort(rectangles, {}, [](const FaceRectangle& one) { return std::tie(one.low, one.face); });
  FaceMesh mesh(grid.grid(), rectangles.size());
  progress.start_part(kShareOfMeshing);
  std::size_t done = 0;
  for (const FaceRectangle& rectangle : rectangles) {
    mesh.add(rectangle);
    progress.at(done++, rectangles.size());
  }
  return mesh.take();
}

}  // namespace

ExtractedMesh faces_to_write(const HostGrid& grid, WriteJob& job) {
  io::Mesh faces = (job.settings.merges_faces ? merged_faces_of : single_faces_of)(grid, job.progress);
  job.progress.start_part(1);
  return {std::move(faces.vertices), {}, std::move(faces.indices), std::move(faces.colors)};
}

}  // namespace detail

io::Mesh io::visible_faces(const Grid& grid, Stream stream) {
  detail::Progress unseen;
  return detail::single_faces_of(detail::HostGrid(grid, stream), unseen);
}

io::Mesh io::merged_faces(const Grid& grid, Stream stream) {
  detail::Progress unseen;
  return detail::merged_faces_of(detail::HostGrid(grid, stream), unseen);
}

}  // namespace voxhood
