// Places a MagicaVoxel file's models in a grid.
#include "io/vox/read.hpp"

#include <unordered_map>
#include <unordered_set>

#include "grid/grid_access.hpp"
#include "grid/host_table.hpp"
#include "io/bytes.hpp"
#include "io/parsers.hpp"
#include "io/vox/document.hpp"
#include "io/voxel_limits.hpp"

namespace voxhood::detail {
namespace vox {
namespace {

/// Turns MagicaVoxel's z, which points up, into y.
constexpr Placement kIntoGrid{{0, 2, 1}, {1, 1, -1}};

struct PlacedModel {
  const Model* model;
  Placement placement;  ///< Of the model's middle.
};

/// Lists the models that the scene graph shows, in its order.
class SceneWalk {
 public:
  explicit SceneWalk(const Document& document) : document_(&document) {}

  std::vector<PlacedModel> run() && {
    enter(0, kIntoGrid, document_->nodes.begin()->second.offset);
    while (!path_.empty()) {
      Step& step = path_.back();
      if (step.next_child < step.node->children.size()) {
        enter(step.node->children[step.next_child++], step.placement, step.node->offset);
      } else {
        on_path_.erase(step.node);
        path_.pop_back();
      }
    }
    return std::move(placed_);
  }

 private:
  struct Step {
    const Node* node;
    Placement placement;
    std::size_t next_child = 0;
  };

  void enter(std::int32_t id, const Placement& outer, std::size_t parent_offset) {
    const auto found = document_->nodes.find(id);
    if (found == document_->nodes.end()) {
      refuse_offset(parent_offset, "there is no node " + std::to_string(id));
    }
    const Node& node = found->second;
    if (!seen_.insert(&node).second) {
      check_limit(++repeats_, kMaxVoxRepeatedNodes, "or more repeated uses of nodes");
    }
    if (node.is_hidden || (node.layer && document_->hidden_layers.contains(*node.layer))) return;
    if (!on_path_.insert(&node).second) {
      refuse_offset(node.offset, "node " + std::to_string(id) + " is its own ancestor");
    }
    const Placement placement = outer.after(node.placement);
    if (node.model) {
      const auto number = static_cast<std::size_t>(*node.model);
      if (number >= document_->models.size()) {
        refuse_offset(node.offset, "there is no model " + std::to_string(*node.model));
      }
      placed_.push_back({&document_->models[number], placement});
    }
    path_.push_back({&node, placement});
  }

  const Document* document_;
  std::vector<Step> path_;
  std::unordered_set<const Node*> on_path_;
  std::unordered_set<const Node*> seen_;
  std::uint64_t repeats_ = 0;
  std::vector<PlacedModel> placed_;
};

std::vector<PlacedModel> placed_models(const Document& document, const io::ReadSettings& settings) {
  if (document.models.empty()) throw Error("it holds no model");
  // Before there were scene graphs, several models were the frames of an animation.
  if (document.is_animated || (document.nodes.empty() && document.models.size() > 1)) {
    warn(settings, "it is an animation, and only its first frame is read");
  }
  if (!document.nodes.empty()) return SceneWalk(document).run();
  const Model& first = document.models.front();
  return {{&first, kIntoGrid.after({.translation = {0, 0, first.size[2] / 2}})}};
}

/// Calls visit(Int3, palette index), and returns how many voxels it left out for lying outside their model.
template <class Visit>
std::uint64_t for_each_placed_voxel(const std::vector<PlacedModel>& scene, Visit visit) {
  std::uint64_t strays = 0;
  for (const auto& [model, placement] : scene) {
    const Point& size = model->size;
    for (std::size_t offset = 0; offset < model->voxels.size(); offset += 4) {
      const auto [x, y, z, index] = value_at<std::array<std::uint8_t, 4>>(model->voxels, offset);
      const Point own{x, y, z};
      const bool is_stray = !std::ranges::equal(own, size, std::less{});
      strays += is_stray ? 1 : 0;
      if (is_stray || index == 0) continue;
      const Point at = placement.of_voxel({x - size[0] / 2, y - size[1] / 2, z - size[2] / 2});
      if (std::ranges::min(at) < -kCoordinateLimit || std::ranges::max(at) >= kCoordinateLimit) {
        refuse_offset(model->offset, "the model is placed beyond the limit of " +
                                         std::to_string(kCoordinateLimit) + " voxels from the origin");
      }
      const auto narrow = [&](std::size_t axis) { return static_cast<std::int32_t>(at[axis]); };
      visit(Int3{narrow(0), narrow(1), narrow(2)}, index);
    }
  }
  return strays;
}

/// The bricks of all levels. Full ones stay, since their voxels have colours too.
std::vector<BrickSlot> with_all_levels(std::unordered_map<Order, std::uint64_t> level) {
  std::vector<BrickSlot> bricks;
  while (!level.empty()) {
    for (const auto& [order, mask] : std::exchange(level, {})) {
      bricks.push_back({order, mask});
      const BrickKey key = BrickKey::of_order(order);
      if (!key.is_root()) level[key.parent().order()] |= key.bit_in_parent();
    }
  }
  return bricks;
}

}  // namespace
}  // namespace vox

Grid parse_vox(std::string_view file, const io::ReadSettings& settings, Stream stream) {
  const vox::Document document = vox::parse_document(file);
  const std::vector<vox::PlacedModel> scene = vox::placed_models(document, settings);
  std::uint64_t voxels = 0;
  for (const vox::PlacedModel& placed : scene) voxels += placed.model->voxels.size() / 4;
  check_limit(voxels, kMaxVoxVoxels, "voxels");

  Progress progress(settings.on_progress);
  std::uint64_t done = 0;
  std::unordered_map<Order, std::uint64_t> masks;
  const std::uint64_t strays = vox::for_each_placed_voxel(scene, [&](Int3 voxel, std::uint8_t /*index*/) {
    masks[BrickKey::of_voxel(voxel).order()] |= std::uint64_t{1} << cell_index(voxel);
    progress.at(++done, 2 * voxels);
  });
  if (strays > 0) {
    warn(settings, "voxels that lie outside their model's size are left out: " + std::to_string(strays));
  }

  const GridSettings wanted{
      .channels = {.colors = true}, .backend = settings.backend, .memory = settings.memory};
  const Buffer<std::byte> packed =
      pack_table(vox::with_all_levels(std::move(masks)), wanted.load_factor, /*has_index=*/true);
  const BrickTable table(&header_of(packed));
  std::vector<Color> colors(header_of(packed).indexed_voxels);
  vox::for_each_placed_voxel(scene, [&](Int3 voxel, std::uint8_t index) {
    colors[table.index_of(voxel)] = document.palette[index];
    progress.at(++done, 2 * voxels);
  });
  Grid grid = grid_with(packed, wanted, stream);
  GridAccess::part(grid, 1).write(colors.data(), colors.size() * sizeof(Color), stream);
  return grid;
}

}  // namespace voxhood::detail
