#include "io/file_finder.hpp"

#include <algorithm>
#include <system_error>
#include <vector>

#include "io/bytes.hpp"
#include "io/limits.hpp"
#include "io/path_names.hpp"

namespace voxhood::detail {
namespace {

std::optional<std::filesystem::path> if_regular(const std::filesystem::path& path) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return std::nullopt;
  // One file may go by several names.
  const std::filesystem::path canonical = std::filesystem::canonical(path, error);
  return error ? path : canonical;
}

}  // namespace

std::optional<std::filesystem::path> FileFinder::find(std::string_view name,
                                                      const std::filesystem::path& folder) {
  if (name.size() > 2 && name.starts_with('"') && name.ends_with('"')) name = name.substr(1, name.size() - 2);
  if (name.size() > kMaxLinkedNameBytes) return std::nullopt;
  std::string slashed(name);
  std::ranges::replace(slashed, '\\', '/');
  const std::filesystem::path start = folder.empty() ? "." : folder;
  const std::filesystem::path path = path_named(slashed).lexically_normal();
  if (auto found = if_regular(start / path)) {
#ifdef _WIN32
    // Any case opens the file there. The folder's own spelling lets callers see that two names are one file.
    if (auto listed = follow(found->parent_path(), std::vector{text_of(found->filename())})) return listed;
#endif
    return found;
  }

  std::vector<std::string> parts;
  for (const std::filesystem::path& part : path.relative_path()) parts.push_back(text_of(part));
  if (parts.empty()) return std::nullopt;
  constexpr std::size_t kMostParts = 8;
  for (std::size_t count = std::min(parts.size(), kMostParts); count > 0; --count) {
    if (auto found = follow(start, std::span(parts).last(count))) return found;
  }
  const std::vector<std::string> in_textures{"textures", parts.back()};
  if (auto found = follow(start, in_textures)) return found;
  return follow(start / "..", in_textures);
}

std::optional<std::filesystem::path> FileFinder::follow(std::filesystem::path place,
                                                        std::span<const std::string> parts) {
  for (const std::string& part : parts) {
    if (part == "..") {
      place /= part;
      continue;
    }
    const auto [first, end] = listing_of(place).equal_range(lower_case(part));
    if (first == end) return std::nullopt;
    // The exact name wins. Among the others, the choice must not depend on the folder's order.
    const auto rank = [&](const Listing::value_type& entry) {
      return std::pair(entry.second != part, entry.second);
    };
    place /= path_named(std::ranges::min_element(first, end, {}, rank)->second);
  }
  return if_regular(place);
}

const FileFinder::Listing& FileFinder::listing_of(const std::filesystem::path& folder) {
  const auto [found, is_new] = listings_.try_emplace(folder);
  if (!is_new) return found->second;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = text_of(entry->path().filename());
    found->second.emplace(lower_case(name), name);
  }
  return found->second;
}

}  // namespace voxhood::detail
