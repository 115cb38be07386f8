// Getting a file's bytes, and numbers out of them.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <filesystem>
#include <string>
#include <string_view>

#include "io/limits.hpp"

namespace voxhood::detail {

static_assert(std::endian::native == std::endian::little, "the files' numbers are copied as they lie");

/// Throws past the limit.
std::string read_bytes(const std::filesystem::path& path, std::uint64_t max_bytes = kMaxFileBytes);

std::string lower_case(std::string_view text);

[[noreturn]] void refuse_offset(std::size_t offset, const std::string& cause);

/// The caller has made sure that the bytes are there.
template <class Value>
Value value_at(std::string_view bytes, std::size_t offset, bool is_big_endian = false) {
  std::array<char, sizeof(Value)> own{};
  std::memcpy(own.data(), &bytes[offset], own.size());
  if (is_big_endian) std::ranges::reverse(own);
  return std::bit_cast<Value>(own);
}

template <class Value>
std::string_view bytes_of(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

}  // namespace voxhood::detail
