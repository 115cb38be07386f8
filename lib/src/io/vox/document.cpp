// The chunks are described in MagicaVoxel-file-format-vox.txt and its extension, in ephtracy/voxel-model.
#include "io/vox/document.hpp"

#include <string>
#include <utility>

#include "io/bytes.hpp"
#include "io/text.hpp"

namespace voxhood::detail::vox {
namespace {

/// Takes fields off the front of a part of the file.
class Fields {
 public:
  Fields(std::string_view bytes, std::size_t offset, std::string_view chunk)
      : rest_(bytes), offset_(offset), chunk_(chunk) {}

  [[nodiscard]] std::size_t offset() const { return offset_; }
  [[nodiscard]] std::size_t bytes_left() const { return rest_.size(); }

  [[noreturn]] void refuse(const std::string& cause) const {
    refuse_offset(offset_, "in the chunk " + in_quotes(chunk_) + ", " + cause);
  }

  std::string_view bytes(std::uint64_t count) {
    if (count > rest_.size()) {
      refuse("it is truncated or damaged: " + std::to_string(count) + " bytes are expected, but " +
             std::to_string(rest_.size()) + " are left");
    }
    offset_ += count;
    return std::exchange(rest_, rest_.substr(count)).substr(0, count);
  }

  std::int32_t id() { return value_at<std::int32_t>(bytes(4), 0); }
  std::uint32_t count() { return value_at<std::uint32_t>(bytes(4), 0); }

  /// The whole of a value's text must be these numbers.
  template <std::size_t kCount>
  [[nodiscard]] std::array<std::int32_t, kCount> numbers_in(std::string_view text) const {
    std::array<std::int32_t, kCount> numbers{};
    std::string_view words = text;
    const auto parse = [&](std::int32_t& number) { return parse_integer(take_word(words), number); };
    if (!std::ranges::all_of(numbers, parse) || !take_word(words).empty()) {
      refuse(in_quotes(text) + (kCount == 1 ? " is not an integer" : " is not three integers"));
    }
    return numbers;
  }

 private:
  std::string_view rest_;
  std::size_t offset_;
  std::string_view chunk_;
};

/// What matters in a dictionary.
struct Attributes {
  bool is_hidden = false;
  std::int32_t frame = 0;
  Placement placement;
};

/// Two bits each give the source axes of x and y, and three bits the signs.
void set_rotation(const Fields& fields, std::int32_t code, Placement& placement) {
  const auto bits = static_cast<std::size_t>(code);
  const std::size_t first = bits & 3;
  const std::size_t second = bits >> 2 & 3;
  if (first == 3 || second == 3 || first == second) {
    fields.refuse(std::to_string(code) + " is not a rotation");
  }
  placement.source_axes = {first, second, 3 - first - second};
  for (std::size_t axis = 0; axis < 3; ++axis) placement.signs[axis] = (bits >> (4 + axis) & 1) != 0 ? -1 : 1;
}

Attributes take_attributes(Fields& fields) {
  Attributes attributes;
  for (std::uint32_t left = fields.count(); left > 0; --left) {
    const std::string_view key = fields.bytes(fields.count());
    const std::string_view value = fields.bytes(fields.count());
    if (key == "_hidden") attributes.is_hidden = value == "1";
    if (key == "_f") attributes.frame = fields.numbers_in<1>(value)[0];
    if (key == "_r") set_rotation(fields, fields.numbers_in<1>(value)[0], attributes.placement);
    if (key == "_t") std::ranges::copy(fields.numbers_in<3>(value), attributes.placement.translation.begin());
  }
  return attributes;
}

/// A cube of six steps a side without black, and then ramps of red, green, blue and grey.
std::array<Color, 256> default_palette() {
  std::array<Color, 256> palette{};
  std::size_t index = 1;
  const auto step = [](int number) { return static_cast<std::uint8_t>(255 - 51 * (number % 6)); };
  for (int cell = 0; cell < 215; ++cell) {
    palette[index++] = {step(cell / 36), step(cell / 6), step(cell), 255};
  }
  for (const Color lit : {Color{1, 0, 0}, Color{0, 1, 0}, Color{0, 0, 1}, Color{1, 1, 1}}) {
    for (const int level : {14, 13, 11, 10, 8, 7, 5, 4, 2, 1}) {
      const auto part = [&](int is_lit) { return static_cast<std::uint8_t>(17 * level * is_lit); };
      palette[index++] = {part(lit.red), part(lit.green), part(lit.blue), 255};
    }
  }
  return palette;
}

class ChunkReader {
 public:
  ChunkReader() { document_.palette = default_palette(); }

  void read(std::string_view name, Fields fields) {
    if (name == "SIZE") size_ = Point{fields.count(), fields.count(), fields.count()};
    if (name == "XYZI") read_model(fields);
    if (name == "RGBA") read_palette(fields);
    if (name == "PACK") document_.is_animated |= fields.count() > 1;
    if (name == "nTRN") read_transform(fields);
    if (name == "nGRP") read_group(fields);
    if (name == "nSHP") read_shape(fields);
    if (name == "LAYR") read_layer(fields);
  }

  Document take() { return std::move(document_); }

 private:
  void read_model(Fields& fields) {
    if (!size_) fields.refuse("the model has no chunk \"SIZE\" before it");
    const std::size_t offset = fields.offset();
    document_.models.push_back({*size_, fields.bytes(std::uint64_t{4} * fields.count()), offset});
  }

  void read_palette(Fields& fields) {
    for (std::size_t index = 1; index < document_.palette.size(); ++index) {
      document_.palette[index] = value_at<Color>(fields.bytes(sizeof(Color)), 0);
      document_.palette[index].alpha = 255;  // MagicaVoxel ignores it, so other writers leave anything there.
    }
  }

  Node& start_node(Fields& fields) {
    const std::size_t offset = fields.offset();
    const auto [entry, is_new] = document_.nodes.try_emplace(fields.id(), Node{offset});
    if (!is_new) fields.refuse("node " + std::to_string(entry->first) + " comes twice");
    entry->second.is_hidden = take_attributes(fields).is_hidden;
    return entry->second;
  }

  void read_transform(Fields& fields) {
    Node& node = start_node(fields);
    node.children = {fields.id()};
    fields.id();  // Reserved.
    node.layer = fields.id();
    std::int64_t earliest = INT64_MAX;
    for (std::uint32_t left = take_frame_count(fields); left > 0; --left) {
      const Attributes key = take_attributes(fields);
      if (key.frame < earliest) node.placement = key.placement;
      earliest = std::min<std::int64_t>(earliest, key.frame);
    }
  }

  void read_group(Fields& fields) {
    Node& node = start_node(fields);
    for (std::uint32_t left = fields.count(); left > 0; --left) node.children.push_back(fields.id());
  }

  void read_shape(Fields& fields) {
    Node& node = start_node(fields);
    std::int64_t earliest = INT64_MAX;
    for (std::uint32_t left = take_frame_count(fields); left > 0; --left) {
      const std::int32_t model = fields.id();
      const Attributes key = take_attributes(fields);
      if (key.frame < earliest) node.model = model;
      earliest = std::min<std::int64_t>(earliest, key.frame);
    }
  }

  void read_layer(Fields& fields) {
    const std::int32_t layer = fields.id();
    if (take_attributes(fields).is_hidden) document_.hidden_layers.insert(layer);
  }

  std::uint32_t take_frame_count(Fields& fields) {
    const std::uint32_t frames = fields.count();
    document_.is_animated |= frames > 1;
    return frames;
  }

  Document document_{};
  std::optional<Point> size_;
};

}  // namespace

Document parse_document(std::string_view file) {
  constexpr std::size_t kHeaderBytes = 20;
  constexpr std::size_t kChunkStartBytes = 12;
  if (file.size() < kHeaderBytes) refuse_offset(file.size(), "it is truncated within the header");
  if (const auto version = value_at<std::int32_t>(file, 4); version < 150 || version > 200) {
    refuse_offset(4, "it is of version " + std::to_string(version) + ", and versions 150 to 200 can be read");
  }
  if (file.substr(8, 4) != "MAIN") refuse_offset(8, "the first chunk is not \"MAIN\"");
  Fields main(file.substr(kHeaderBytes), kHeaderBytes, "MAIN");
  main.bytes(value_at<std::uint32_t>(file, 12));
  // Some writers claim too few bytes for the children, or none. So the claim only detects a file cut short.
  const std::size_t claimed_end =
      main.offset() + Fields(main).bytes(value_at<std::uint32_t>(file, 16)).size();

  ChunkReader reader;
  while (main.offset() < claimed_end || main.bytes_left() >= kChunkStartBytes) {
    const std::string_view name = main.bytes(4);
    const std::uint32_t content_bytes = main.count();
    const std::uint32_t children_bytes = main.count();
    const std::size_t offset = main.offset();
    reader.read(name, {main.bytes(content_bytes), offset, name});
    main.bytes(children_bytes);
  }
  return reader.take();
}

}  // namespace voxhood::detail::vox
