#include "voxhood/io/replace_file.hpp"

#include <cerrno>
#include <fstream>
#include <random>
#include <string>
#include <system_error>

#include "io/path_names.hpp"
#include "voxhood/error.hpp"

namespace voxhood::io {
namespace {

namespace fs = std::filesystem;

void write_file(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  std::ofstream file(path, std::ios::binary);
  if (file) write(file);
  if (file) file.close();
  if (!file) throw std::system_error(errno, std::generic_category());
}

void write_and_rename(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  // The file's own name may leave no room for an ending.
  const fs::path draft = path.parent_path() / ("voxhood-" + std::to_string(std::random_device{}()) + ".part");
  try {
    write_file(draft, write);
    if (fs::exists(path)) fs::permissions(draft, fs::status(path).permissions());
    fs::rename(draft, path);
  } catch (...) {
    std::error_code ignored;
    fs::remove(draft, ignored);
    throw;
  }
}

}  // namespace

void replace_file(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  try {
    // Renaming would replace a pipe, a device or a link itself, not what it leads to.
    if (fs::exists(fs::symlink_status(path)) && !fs::is_regular_file(path)) {
      write_file(path, write);
    } else {
      write_and_rename(fs::weakly_canonical(path), write);
    }
  } catch (const std::system_error& error) {
    throw Error(detail::text_of(path) + ": cannot write it: " + error.code().message());
  }
}

}  // namespace voxhood::io
