// The faces between set and empty voxels, as a mesh.
#include "voxhood/detail/table/faces.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>
#include <utility>

#include "io/brick_walk.hpp"
#include "io/limits.hpp"
#include "io/writers.hpp"

namespace voxhood {
namespace detail {
namespace {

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

/// Faces of one colour share their corners. Faces arrive slab by slab along x, so few corners need to be
/// remembered.
class FaceMesh {
 public:
  FaceMesh(const HostGrid& grid, std::uint64_t faces) : grid_(&grid) { mesh_.indices.reserve(6 * faces); }

  void add(const Brick& brick) {
    if (std::exchange(slab_, brick.key.x) != brick.key.x) {
      std::erase_if(numbers_, [&](const auto& entry) { return entry.first[0] < brick.key.voxel(0).x; });
    }
    const FaceMasks faces = open_faces(grid_->table(), brick);
    for (std::size_t face = 0; face < faces.size(); ++face) {
      for_each_cell(faces[face], [&](std::uint32_t cell) { add_face(brick.key.voxel(cell), face); });
    }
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

  std::uint32_t number_of(const Corner& corner) {
    const auto [entry, is_new] =
        numbers_.try_emplace(corner, static_cast<std::uint32_t>(mesh_.vertices.size()));
    if (is_new) {
      const auto [size, origin] = grid_->grid().space();
      mesh_.vertices.emplace_back(origin.x + size * corner[0], origin.y + size * corner[1],
                                  origin.z + size * corner[2]);
      if (grid_->grid().channels().colors) mesh_.colors.push_back(std::bit_cast<Color>(corner[3]));
    }
    return entry->second;
  }

  void add_face(Int3 voxel, std::size_t face) {
    const std::size_t axis = face / 2;
    const std::size_t up = face % 2;
    const Color color = grid_->color_of(voxel);
    const auto number_at = [&](std::int32_t first, std::int32_t second) {
      Corner corner{voxel.x, voxel.y, voxel.z, std::bit_cast<std::int32_t>(color)};
      corner[axis] += static_cast<std::int32_t>(up);
      corner[(axis + 2 - up) % 3] += first;
      corner[(axis + 1 + up) % 3] += second;
      return number_of(corner);
    };
    const std::array quad{number_at(0, 0), number_at(1, 0), number_at(1, 1), number_at(0, 1)};
    mesh_.indices.insert(mesh_.indices.end(), {quad[0], quad[1], quad[2], quad[0], quad[2], quad[3]});
  }

  const HostGrid* grid_;
  io::Mesh mesh_;
  std::uint32_t slab_ = 0;
  std::unordered_map<Corner, std::uint32_t, HashCorner> numbers_;
};

}  // namespace

io::Mesh faces_of(const HostGrid& grid, Progress& progress) {
  FaceMesh mesh(grid, count_faces(grid.table()));
  std::vector<Brick> bricks;
  for_each_outer_brick(grid.table(), [&](const Brick& brick) { bricks.push_back(brick); });
  std::ranges::sort(bricks, {},
                    [](const Brick& brick) { return std::array{brick.key.x, brick.key.y, brick.key.z}; });
  for (std::size_t done = 0; done < bricks.size(); ++done) {
    mesh.add(bricks[done]);
    progress.at(done, bricks.size());
  }
  return mesh.take();
}

}  // namespace detail

io::Mesh io::visible_faces(const Grid& grid, Stream stream) {
  detail::Progress unseen;
  return detail::faces_of(detail::HostGrid(grid, stream), unseen);
}

}  // namespace voxhood
