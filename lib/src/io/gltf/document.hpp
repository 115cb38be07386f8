#pragma once

#include <tiny_gltf.h>

#include <deque>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "io/gltf/schema.hpp"

namespace voxhood::detail::gltf {

/// A glTF file in which every reference to an element of a top-level list is valid, and every value has the
/// right type and length. It borrows the bytes of a GLB file.
class Document {
 public:
  Document(std::string_view file, const std::filesystem::path& folder);

  /// A buffer view's bytes. A compressed one is decoded when it is first needed.
  [[nodiscard]] std::string_view view_bytes(int number) const;

  /// Of all buffers, and of all that has been decoded.
  [[nodiscard]] std::size_t stored_bytes() const { return stored_bytes_; }

  /// Adds an accessor with a buffer of its own, and returns its number.
  int add_accessor(tinygltf::Accessor accessor, std::string bytes);

  Json written;   ///< The file's JSON, unchecked.
  Json geometry;  ///< Its clean_geometry, for the extensions that tinygltf does not get.
  tinygltf::Model model;

 private:
  void load_buffers(std::string_view binary_chunk, const std::filesystem::path& folder);
  void load_model();
  [[nodiscard]] std::string_view slice(int buffer, std::size_t offset, std::size_t length) const;
  std::string_view keep(std::string bytes) const;

  std::vector<std::string_view> buffers_;
  mutable std::deque<std::string> own_bytes_;
  mutable std::map<int, std::string_view> decoded_views_;
  mutable std::size_t stored_bytes_ = 0;
};

/// glTF's numbers are signed.
template <class List>
auto& at(List& list, int number) {
  return list.at(static_cast<std::size_t>(number));
}

/// What a JSON pointer such as "/extensions/NAME" leads to in checked JSON; an empty object if nothing.
const Json& part_of(const Json& object, const std::string& pointer);

/// Such as "nodes[3]".
std::string place_of(const std::string& list, std::ptrdiff_t number);

[[noreturn]] void refuse(const std::string& list, std::ptrdiff_t number, const std::string& cause);

}  // namespace voxhood::detail::gltf
