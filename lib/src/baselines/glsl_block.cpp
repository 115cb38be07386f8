#include <cstring>
#include <string>

#include "voxhood/baselines/voxel_table.hpp"

namespace voxhood::baselines {
namespace {

/// As voxhood.glsl declares it.
struct BlockHeader {
  Int3 first_voxel;
  std::uint32_t holds_bricks = 0;
  std::uint32_t slots = 0;
  std::uint32_t table_side = 0;
  std::uint32_t offset_side = 0;
  std::uint32_t offset_scale = 0;
  std::uint64_t aside = 0;
};

constexpr std::size_t kHeaderWords = sizeof(BlockHeader) / sizeof(std::uint32_t);

class BlockWriter {
 public:
  BlockWriter(const VoxelTable& table, Stream stream) : table_(&table), stream_(stream) {}

  template <class View>
  std::vector<std::uint32_t> block_of(const VoxelTableView<View>& view) {
    header_.first_voxel = view.first_voxel;
    header_.holds_bricks = sizeof(view.table.find(0).value) == 8;
    add(view.table);
    std::memcpy(words_.data(), &header_, sizeof header_);
    // GL requires storage for at least one element of a block's last array.
    words_.push_back(0);
    return std::move(words_);
  }

 private:
  template <class Value>
  void add(const detail::PerfectHashView<Value>& view) {
    if (view.slots == nullptr) return;
    const auto& [table, offset_table, scale] = view.function;
    header_.slots = table.volume();
    header_.table_side = table.side();
    header_.offset_side = offset_table.side();
    header_.offset_scale = static_cast<std::uint32_t>(scale);
    append(view.offsets, offset_table.volume());
    append(view.slots, table.volume());
  }

  template <class Value>
  void add(const detail::ProbingHashView<Value>& view) {
    header_.slots = view.slot_count;
    if (view.aside) header_.aside = header_.holds_bricks != 0 ? view.aside.value : detail::kAllCells;
    append(view.slots, view.slot_count);
  }

  /// glsl_block refuses the other methods.
  template <class View>
  void add(const View& /*view*/) {}

  template <class Element>
  void append(const Element* first, std::size_t count) {
    if (count == 0) return;
    const std::size_t start = words_.size();
    words_.resize(start + count * sizeof(Element) / sizeof(words_[0]));
    context_of(*table_, stream_).copy_and_wait(&words_[start], first, count * sizeof(Element));
  }

  const VoxelTable* table_;
  Stream stream_;
  BlockHeader header_;
  std::vector<std::uint32_t> words_ = std::vector<std::uint32_t>(kHeaderWords);
};

}  // namespace

std::vector<std::uint32_t> glsl_block(const VoxelTable& table, Stream stream) {
  std::vector<std::uint32_t> block;
  table.with_view([&](const auto& view) {
    const Method method = view.method;
    if (method != Method::perfect && method != Method::perfect_compact && method != Method::linear_probing) {
      throw Error("voxhood.glsl reads a perfect hash or linear probing, not " + std::string(name_of(method)));
    }
    block = BlockWriter(table, stream).block_of(view);
  });
  return block;
}

}  // namespace voxhood::baselines
