// MagicaVoxel's format, version 150: nested chunks, with a scene graph that places models of up to 256^3.
#include <map>

#include "io/brick_walk.hpp"
#include "io/bytes.hpp"
#include "io/limits.hpp"
#include "io/shown_colors.hpp"
#include "io/vox/palette.hpp"
#include "io/writers.hpp"

namespace voxhood::detail {
namespace {

constexpr std::int32_t kModelSide = 256;
constexpr std::int32_t kWorldSide = 2000;  ///< MagicaVoxel's world runs from -1000 to 999.
constexpr std::size_t kChunkHeaderBytes = 12;

using Triple = std::array<std::int32_t, 3>;

template <class... Integers>
std::string words(Integers... integers) {
  return (std::string(bytes_of(static_cast<std::int32_t>(integers))) + ...);
}

std::string counted(const std::string& text) { return words(text.size()) + text; }

std::string chunk(const char* name, const std::string& content) {
  return name + words(content.size(), 0) + content;
}

std::string transform_node(std::size_t id, std::size_t child, int layer, const std::string& frame) {
  return chunk("nTRN", words(id, 0, child, -1, layer, 1) + frame);
}

/// The voxels' bounds, turned about x so that y comes to point up along z.
class Turned {
 public:
  explicit Turned(const BrickTable& table) : low_(table.lowest_voxel()), high_(table.highest_voxel()) {}

  [[nodiscard]] Triple operator()(Int3 voxel) const {
    return {voxel.x - low_.x, high_.z - voxel.z, voxel.y - low_.y};
  }

  [[nodiscard]] Triple size_of(const Triple& tile) const {
    Triple size = last();
    for (std::size_t axis = 0; axis < 3; ++axis) {
      size[axis] = std::clamp(size[axis] + 1 - tile[axis] * kModelSide, 1, kModelSide);
    }
    return size;
  }

  [[nodiscard]] std::int32_t longest_side() const { return std::ranges::max(last()) + 1; }

  /// A model is placed by its centre. Together the models stand on the ground around the origin, or as far
  /// below it as keeps their top in the world.
  [[nodiscard]] std::string place_of(const Triple& tile) const {
    std::string place;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::int32_t side = last()[axis] + 1;
      const std::int32_t shift = axis == 2 ? std::clamp(side - kWorldSide / 2, 0, side / 2) : side / 2;
      place +=
          std::to_string(tile[axis] * kModelSide + size_of(tile)[axis] / 2 - shift) + (axis == 2 ? "" : " ");
    }
    return place;
  }

 private:
  [[nodiscard]] Triple last() const { return (*this)({high_.x, high_.y, low_.z}); }

  Int3 low_;
  Int3 high_;
};

/// Four bytes for each voxel, by tile.
using Models = std::map<Triple, std::string>;

std::string scene_graph(const Models& models, const Turned& turned) {
  std::string group = words(1, 0, models.size());
  std::string nodes;
  std::size_t model = 0;
  for (const auto& [tile, voxels] : models) {
    const std::size_t id = 2 + 2 * model;
    group += words(id);
    nodes += transform_node(id, id + 1, 0, words(1) + counted("_t") + counted(turned.place_of(tile)));
    nodes += chunk("nSHP", words(id + 1, 0, 1, model++, 0));
  }
  return transform_node(0, 1, -1, words(0)) + chunk("nGRP", group) + nodes;
}

/// A full cell counts as one voxel, so that the hidden interior does not take the palette.
Palette palette_for(const BrickTable& table, ShownColors& colors) {
  Palette::Counts counts;
  const auto add_voxels = [&](const Brick& brick) {
    for_each_cell(brick.mask, [&](std::uint32_t cell) { counts.add(colors.of(brick.key.voxel(cell))); });
  };
  for_each_part(table, add_voxels, [&](BrickKey full) { counts.add(colors.of(full.voxel(0))); });
  return Palette(std::move(counts));
}

}  // namespace

void write_vox(const HostGrid& grid, WriteJob& job) {
  check_limit(grid.header().voxels, kMaxVoxVoxels, "voxels", kUseVxh);
  const Turned turned(grid.table());
  if (turned.longest_side() > kWorldSide) {
    job.warn("the voxels span " + std::to_string(turned.longest_side()) +
             " along a side, but MagicaVoxel's world only " + std::to_string(kWorldSide) +
             ", so it may move or drop those beyond; use larger voxels");
  }
  ShownColors colors(grid);
  const Palette palette = palette_for(grid.table(), colors);

  Models models;
  const auto add_voxel = [&](Int3 voxel) {
    const auto [x, y, z] = turned(voxel);
    // The palette counts from 1.
    const std::array entry{static_cast<char>(x), static_cast<char>(y), static_cast<char>(z),
                           static_cast<char>(palette.index_of(colors.of(voxel)) + 1)};
    models[{x / kModelSide, y / kModelSide, z / kModelSide}] += bytes_of(entry);
  };
  std::uint64_t done = 0;
  for_each_brick(grid.table(), [&](const Brick& brick) {
    for_each_cell(brick.mask, [&](std::uint32_t cell) { add_voxel(brick.key.voxel(cell)); });
    job.progress.at(done += count_bits(brick.mask), grid.header().voxels);
  });
  if (models.empty()) models.try_emplace({});

  const std::string tail =
      scene_graph(models, turned) + chunk("RGBA", std::string(bytes_of(palette.colors())));
  const std::uint64_t bytes =
      models.size() * (2 * kChunkHeaderBytes + 16) + 4 * grid.header().voxels + tail.size();
  check_limit(bytes, INT32_MAX, "bytes", kUseVxh);
  job.output.put("VOX ", words(150), "MAIN", words(0, bytes));
  for (const auto& [tile, voxels] : models) {
    const auto [x, y, z] = turned.size_of(tile);
    job.output.put(chunk("SIZE", words(x, y, z)), "XYZI", words(4 + voxels.size(), 0, voxels.size() / 4));
    job.output.put_large(voxels);
  }
  job.output.put_large(tail);
}

}  // namespace voxhood::detail
