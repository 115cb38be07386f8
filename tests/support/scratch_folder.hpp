#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>
#include <string_view>

namespace voxhood::test {

/// A new folder that is removed with this object.
class ScratchFolder {
 public:
  ScratchFolder() { std::filesystem::create_directory(path_); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  void write(const std::string& name, std::string_view bytes) const {
    std::ofstream(path_of(name), std::ios::binary) << bytes;
  }

  [[nodiscard]] std::string read(const std::string& name) const {
    std::ostringstream bytes;
    bytes << std::ifstream(path_of(name), std::ios::binary).rdbuf();
    return bytes.str();
  }

 private:
  /// Names are UTF-8, whatever the code page.
  [[nodiscard]] std::filesystem::path path_of(const std::string& name) const {
    return path_ / std::u8string(name.begin(), name.end());
  }

  std::filesystem::path path_ =
      std::filesystem::temp_directory_path() / ("voxhood-test-" + std::to_string(std::random_device{}()));
};

}  // namespace voxhood::test
