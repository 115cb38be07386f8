#include <algorithm>
#include <string>
#include <vector>

#include "io/bytes.hpp"
#include "io/limits.hpp"
#include "io/parsers.hpp"
#include "io/vxh/format.hpp"
#include "io/writers.hpp"

namespace voxhood::detail {
namespace {

/// A chunk's content is a small record, and then an array that stays where it is.
struct OutgoingChunk {
  vxh::Tag tag;
  std::string record;
  std::string_view array{};

  [[nodiscard]] std::uint64_t content_bytes() const { return record.size() + array.size(); }
};

std::string record_of(const Layer& layer) {
  const LayerInfo& info = layer.info;
  vxh::LayerRecord record{{},
                          static_cast<std::uint32_t>(info.type.scalar),
                          info.type.count,
                          static_cast<std::uint32_t>(info.on_rebuild),
                          static_cast<std::uint32_t>(layer.channel)};
  static_assert(sizeof record.name == kMaxLayerNameLength);
  std::ranges::copy(info.name, record.name.begin());
  std::string bytes(bytes_of(record));
  bytes.append(reinterpret_cast<const char*>(info.fill.data()), info.fill.size());
  bytes.resize(vxh::padded(bytes.size()));
  return bytes;
}

std::vector<OutgoingChunk> chunks_of(const HostGrid& host) {
  const Grid& grid = host.grid();
  const auto array_at = [&](std::size_t part) {
    return std::string_view(GridAccess::part(grid, part).data<char>(),
                            GridAccess::used_bytes(grid, host.header(), part));
  };
  const vxh::GridRecord settings{static_cast<std::uint32_t>(grid.mode()), grid.channels().index ? 1U : 0U,
                                 grid.space(), GridAccess::limits(grid).load_factor};
  std::vector<OutgoingChunk> chunks{{vxh::kGridTag, std::string(bytes_of(settings))},
                                    {vxh::kTableTag, {}, array_at(0)}};
  std::size_t part = 0;
  for (const Layer& layer : GridAccess::layers(grid)) {
    chunks.push_back({vxh::kLayerTag, record_of(layer), array_at(++part)});
  }
  if (const std::span sharers = host.sharers(); !sharers.empty()) {
    chunks.push_back(
        {vxh::kSharersTag, {}, {reinterpret_cast<const char*>(sharers.data()), sharers.size_bytes()}});
  }
  return chunks;
}

void put_chunks(const std::vector<OutgoingChunk>& chunks, Output& output) {
  vxh::FileHeader header{{value_at<std::array<char, 8>>(kVxhMagic, 0), vxh::kVersion},
                         0,
                         sizeof(vxh::FileHeader) + sizeof(vxh::Checksum),
                         0};
  for (const OutgoingChunk& chunk : chunks) {
    header.file_bytes += sizeof(vxh::ChunkHeader) + vxh::padded(chunk.content_bytes());
  }
  check_limit(header.file_bytes, kMaxFileBytes, "bytes", "; use larger voxels or fewer layers");

  vxh::Checksum checksum = 0;
  const auto put = [&](std::string_view bytes) {
    output.put_large(bytes);
    checksum = vxh::checksum_of(bytes, checksum);
  };
  put(bytes_of(header));
  for (const OutgoingChunk& chunk : chunks) {
    put(bytes_of(vxh::ChunkHeader{chunk.tag, 0, chunk.content_bytes()}));
    put(chunk.record);
    put(chunk.array);
    put(std::string(vxh::padded(chunk.content_bytes()) - chunk.content_bytes(), '\0'));
  }
  output.put(bytes_of(checksum));
}

}  // namespace

void write_vxh(const HostGrid& grid, WriteJob& job) { put_chunks(chunks_of(grid), job.output); }

void write_field_vxh(const HostGrid& bricks, const FieldSettings& settings, WriteJob& job) {
  const vxh::BandRecord band{settings.band, settings.sheet_thickness, settings.encloses ? 1U : 0U, 0};
  std::vector<OutgoingChunk> chunks = chunks_of(bricks);
  chunks.insert(chunks.begin() + 1, {vxh::kBandTag, std::string(bytes_of(band))});
  put_chunks(chunks, job.output);
}

}  // namespace voxhood::detail
