// Version 2: a header, and then chunks for the settings, the table and each layer.
#include <optional>

#include "io/bytes.hpp"
#include "io/vxh/format.hpp"
#include "io/vxh/stored_grid.hpp"
#include "layers/channels.hpp"
#include "layers/find_layer.hpp"

namespace voxhood::detail::vxh {
namespace {

constexpr const char* kUnexpected = "is out of place, or needs a later release of voxhood";

struct Chunk {
  Tag tag;
  std::size_t offset;  ///< Of its content, in the file.
  std::string_view content;

  [[noreturn]] void refuse(const std::string& cause) const {
    refuse_offset(offset - sizeof(ChunkHeader),
                  "the chunk " + quoted_name({tag.data(), tag.size()}) + " " + cause);
  }
};

bool is_zero(std::string_view bytes) { return bytes.find_first_not_of('\0') == std::string_view::npos; }

class ChunkReader {
 public:
  explicit ChunkReader(std::string_view file) : file_(file.substr(0, file.size() - sizeof(Checksum))) {}

  /// Passes over the chunks that a reader may ignore: those whose tag starts with a small letter.
  std::optional<Chunk> next() {
    while (next_ < file_.size()) {
      const Chunk chunk = take();
      if (chunk.tag[0] < 'a' || chunk.tag[0] > 'z') return chunk;
    }
    return std::nullopt;
  }

  /// Takes the next chunk only if it has this tag.
  std::optional<Chunk> next_if(const Tag& tag) {
    const std::size_t before = next_;
    const std::optional<Chunk> chunk = next();
    if (chunk && chunk->tag == tag) return chunk;
    next_ = before;
    return std::nullopt;
  }

  Chunk next_with(const Tag& tag) {
    const std::optional<Chunk> chunk = next();
    if (!chunk) refuse_offset(next_, "it ends without a chunk " + quoted_name({tag.data(), tag.size()}));
    if (chunk->tag != tag) chunk->refuse(kUnexpected);
    return *chunk;
  }

 private:
  Chunk take() {
    if (file_.size() - next_ < sizeof(ChunkHeader)) {
      refuse_offset(next_, "it ends within the header of a chunk");
    }
    const auto header = value_at<ChunkHeader>(file_, next_);
    const std::size_t start = next_ + sizeof header;
    const std::string_view rest = file_.substr(start);
    const Chunk chunk{header.tag, start, rest.substr(0, header.content_bytes)};
    if (header.content_bytes > rest.size() || padded(header.content_bytes) > rest.size()) {
      chunk.refuse("runs past the end of the file");
    }
    if (header.reserved != 0 ||
        !is_zero(rest.substr(0, padded(header.content_bytes)).substr(header.content_bytes))) {
      chunk.refuse("has padding that is not zero");
    }
    next_ = start + padded(header.content_bytes);
    return chunk;
  }

  std::string_view file_;
  std::size_t next_ = sizeof(FileHeader);
};

GridSettings settings_in(const Chunk& chunk) {
  if (chunk.content.size() != sizeof(GridRecord)) chunk.refuse("has the wrong size");
  const auto record = value_at<GridRecord>(chunk.content, 0);
  if (record.mode > static_cast<std::uint32_t>(Mode::filled) || record.has_index > 1) {
    chunk.refuse("has an unknown mode or index");
  }
  return {.space = record.space,
          .mode = static_cast<Mode>(record.mode),
          .channels = {.index = record.has_index == 1},
          .load_factor = record.load_factor};
}

BandRecord band_in(const Chunk& chunk) {
  if (chunk.content.size() != sizeof(BandRecord)) chunk.refuse("has the wrong size");
  const auto record = value_at<BandRecord>(chunk.content, 0);
  if (record.encloses > 1 || record.reserved != 0) chunk.refuse("has unknown flags");
  return record;
}

TableHeader table_header_in(const Chunk& chunk) {
  if (chunk.content.size() < sizeof(TableHeader)) chunk.refuse("is too short");
  const auto header = value_at<TableHeader>(chunk.content, 0);
  if (table_bytes(header) != chunk.content.size()) chunk.refuse("has another size than its table claims");
  return header;
}

StoredLayer layer_in(const Chunk& chunk, std::uint32_t indices) {
  if (chunk.content.size() < sizeof(LayerRecord)) chunk.refuse("is too short");
  const auto record = value_at<LayerRecord>(chunk.content, 0);
  if (record.scalar_type > static_cast<std::uint32_t>(ScalarType::float64) ||
      record.on_rebuild > static_cast<std::uint32_t>(OnRebuild::keep) || record.channel > kChannels.size()) {
    chunk.refuse("has an unknown type, rule for rebuilds or channel");
  }
  const ElementType type{static_cast<ScalarType>(record.scalar_type), record.scalar_count};
  if (type.bytes() > kMaxElementBytes) {
    chunk.refuse("has elements of more than " + std::to_string(kMaxElementBytes) + " bytes");
  }
  const std::string_view values = chunk.content.substr(sizeof record);
  if (values.size() != padded(type.bytes()) + indices * type.bytes()) {
    chunk.refuse("does not have an element for each index");
  }
  if (!is_zero(values.substr(0, padded(type.bytes())).substr(type.bytes()))) {
    chunk.refuse("has padding that is not zero");
  }

  const std::string_view name(record.name.data(), record.name.size());
  const auto* const fill = reinterpret_cast<const std::byte*>(values.data());
  return {{std::string(name.substr(0, name.find_last_not_of('\0') + 1)),
           type,
           {fill, fill + type.bytes()},
           static_cast<OnRebuild>(record.on_rebuild)},
          static_cast<Channel>(record.channel),
          values.substr(padded(type.bytes()))};
}

std::vector<ListedSharer> sharers_in(const Chunk& chunk) {
  static_assert(sizeof(ListedSharer) == 24);
  if (chunk.content.size() % sizeof(ListedSharer) != 0) chunk.refuse("has the wrong size");
  std::vector<ListedSharer> sharers;
  for (std::size_t offset = 0; offset < chunk.content.size(); offset += sizeof(ListedSharer)) {
    sharers.push_back(value_at<ListedSharer>(chunk.content, offset));
  }
  return sharers;
}

/// A built-in layer may differ from its channel only in its name.
void check_channel(const Chunk& chunk, const StoredLayer& layer, const StoredLayer* before) {
  LayerInfo expected = layer_info_for(layer.channel);
  if (layer.info.name != expected.name) check_layer_name(layer.info.name);
  expected.name = layer.info.name;
  if (layer.info != expected) chunk.refuse("does not describe its channel");
  if (before != nullptr && (before->channel == Channel::none || before->channel >= layer.channel)) {
    chunk.refuse("has a channel that is out of order");
  }
}

}  // namespace

StoredGrid parse_version_2(std::string_view file) {
  if (file.size() < sizeof(FileHeader) + sizeof(Checksum)) {
    refuse_offset(file.size(), "it is truncated within the header");
  }
  const auto header = value_at<FileHeader>(file, 0);
  check_size_and_checksum(file, header.file_bytes);
  if (header.reserved != 0 || header.reserved_too != 0) {
    refuse_offset(offsetof(FileHeader, reserved), "the header's reserved bytes are not zero");
  }

  ChunkReader chunks(file);
  const GridSettings settings = settings_in(chunks.next_with(kGridTag));
  const std::optional<Chunk> band = chunks.next_if(kBandTag);
  const Chunk table = chunks.next_with(kTableTag);
  const std::uint32_t indices = table_header_in(table).indexed_voxels;
  StoredGrid stored{settings, table.content, table.offset, {}};
  if (band) stored.band = band_in(*band);
  while (const std::optional<Chunk> chunk = chunks.next_if(kLayerTag)) {
    if (!settings.channels.index) chunk->refuse("belongs to a grid without an index");
    if (stored.layers.size() == kMaxLayers) {
      chunk->refuse("is past the limit of " + std::to_string(kMaxLayers) + " layers");
    }
    StoredLayer layer = layer_in(*chunk, indices);
    if (std::ranges::any_of(stored.layers,
                            [&](const StoredLayer& other) { return other.info.name == layer.info.name; })) {
      chunk->refuse("repeats the layer " + quoted_name(layer.info.name));
    }
    if (layer.channel != Channel::none) {
      check_channel(*chunk, layer, stored.layers.empty() ? nullptr : &stored.layers.back());
    }
    stored.layers.push_back(std::move(layer));
  }
  if (const std::optional<Chunk> chunk = chunks.next_if(kSharersTag)) stored.sharers = sharers_in(*chunk);
  if (const std::optional<Chunk> chunk = chunks.next()) chunk->refuse(kUnexpected);
  return stored;
}

}  // namespace voxhood::detail::vxh
