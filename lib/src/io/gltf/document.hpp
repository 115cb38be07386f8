#pragma once

#include <tiny_gltf.h>

#include <deque>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace voxhood::detail::gltf {

/// A glTF file in which every reference to an element of a top-level list is valid, and every value has the
/// right type and length. It borrows the bytes of a GLB file.
class Document {
 public:
  Document(std::string_view file, const std::filesystem::path& folder);

  tinygltf::Model model;
  std::vector<std::string_view> buffers;

 private:
  std::deque<std::string> own_buffers_;
};

/// glTF's numbers are signed.
template <class List>
auto& at(List& list, int number) {
  return list.at(static_cast<std::size_t>(number));
}

[[noreturn]] void refuse(const std::string& list, std::ptrdiff_t number, const std::string& cause);

}  // namespace voxhood::detail::gltf
