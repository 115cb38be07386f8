// tinyobjloader's MTL reader is not used: it takes a map's file name for a number after `-s 2 2`, and reads
// `Kd 0.5` as red and `Kd 0,5 0,5 0,5` as black, without a word.
#include "io/mtl.hpp"

#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "io/bytes.hpp"
#include "io/encoding.hpp"
#include "io/file_finder.hpp"
#include "io/limits.hpp"
#include "io/parsers.hpp"
#include "io/text.hpp"

namespace voxhood::detail {
namespace {

/// Takes numbers off the statement for as long as there are any, and returns their count.
std::size_t take_numbers(std::string_view& rest, std::span<double> numbers) {
  constexpr double kLargest = 1e30;
  std::size_t count = 0;
  for (std::string_view ahead = rest; count < numbers.size(); rest = ahead) {
    const std::optional<double> number = number_in(take_word(ahead));
    if (!number || std::isnan(*number) || std::abs(*number) > kLargest) break;
    numbers[count++] = *number;
  }
  return count;
}

void take_pair(std::string_view& rest, std::array<float, 2>& pair) {
  std::array<double, 3> numbers{pair[0], pair[1]};
  take_numbers(rest, numbers);
  pair = {static_cast<float>(numbers[0]), static_cast<float>(numbers[1])};
}

ImageMap read_map(std::string_view rest, const std::filesystem::path& folder) {
  constexpr std::array<std::string_view, 9> kOptionsOfOneWord{
      "-blendu", "-blendv", "-bm", "-boost", "-cc", "-colorspace", "-imfchan", "-texres", "-type"};
  ImageMap map{.name = {}, .folder = folder};
  for (std::string_view ahead = rest;; rest = ahead) {
    const std::string option = lower_case(take_word(ahead));
    if (option == "-s") {
      take_pair(ahead, map.scale);
    } else if (option == "-o") {
      take_pair(ahead, map.offset);
    } else if (option == "-t" || option == "-mm") {
      std::array<float, 2> unused{};
      take_pair(ahead, unused);
    } else if (option == "-clamp") {
      map.is_clamped = lower_case(take_word(ahead)) == "on";
    } else if (std::ranges::count(kOptionsOfOneWord, option) > 0) {
      take_word(ahead);
    } else {
      break;
    }
  }
  // Blender writes a full stop for an image without a file.
  if (trimmed(rest) != ".") map.name = trimmed(rest);
  return map;
}

class MtlReader {
 public:
  explicit MtlReader(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Returns false if the statement is faulty.
  bool read(const std::string& keyword, std::string_view rest) {
    if (keyword == "newmtl") {
      materials_.push_back({std::string(rest), {}});
      check_limit(materials_.size(), kMaxFileMaterials, "or more materials");
      has_dissolve_ = false;
    }
    if (materials_.empty()) return keyword != "kd" && keyword != "map_kd";
    FileMaterial& material = materials_.back().material;
    if (keyword == "map_kd") material.color_map = read_map(rest, folder_);
    if (keyword == "map_d") material.alpha_map = read_map(rest, folder_);
    if (keyword == "kd") return read_diffuse(rest, material);
    if (keyword == "d" || keyword == "tr") return read_opacity(keyword == "d", rest, material);
    return true;
  }

  std::vector<NamedMaterial> materials() && { return std::move(materials_); }

 private:
  static bool read_diffuse(std::string_view rest, FileMaterial& material) {
    std::array<double, 4> parts{};
    const std::size_t count = take_numbers(rest, parts);
    if (count == 1 && rest.empty()) {
      parts.fill(parts[0]);
    } else if (count < 3) {
      return false;
    }
    // Lighting takes some colours a little past 1. Beyond that they are bytes.
    const double scale = std::max({parts[0], parts[1], parts[2]}) >= 2 ? 255 : 1;
    material.diffuse = {parts[0] / scale, parts[1] / scale, parts[2] / scale};
    return true;
  }

  bool read_opacity(bool is_dissolve, std::string_view rest, FileMaterial& material) {
    if (rest.starts_with("-halo")) take_word(rest);
    std::array<double, 1> number{};
    if (take_numbers(rest, number) == 0) return false;
    // Where both are given, exporters agree on the meaning of `d` only.
    if (is_dissolve || !has_dissolve_) material.opacity = is_dissolve ? number[0] : 1 - number[0];
    has_dissolve_ = has_dissolve_ || is_dissolve;
    return true;
  }

  std::filesystem::path folder_;
  std::vector<NamedMaterial> materials_;
  bool has_dissolve_ = false;
};

/// The materials of all MTL files of one OBJ file. The first definition of a name counts.
class MaterialLibrary {
 public:
  MaterialLibrary(std::filesystem::path folder, const io::ReadSettings& settings)
      : folder_(std::move(folder)), settings_(&settings) {}

  /// A statement lists files with spaces between them, but a name may have spaces too.
  void add_listed(std::string_view list) {
    if (list.empty() || !lists_.insert(list).second || add(list)) return;
    for (std::string_view from_name = list; !list.empty();) {
      const std::string word = lower_case(take_word(list));
      if (!word.ends_with(".mtl") && !word.ends_with(".mtl\"") && !list.empty()) continue;
      const std::string_view name = trimmed(from_name.substr(0, from_name.size() - list.size()));
      from_name = list;
      if (add(name)) continue;
      warn(*settings_, "the material file " + name_in_quotes(name) + " was not found");
      is_complete_ = false;
    }
  }

  /// Null if there is none.
  [[nodiscard]] const FileMaterial* find(std::string_view name) const {
    if (const auto found = by_name_.find(name); found != by_name_.end()) return &found->second;
    const auto found = by_lower_case_.find(lower_case(name));
    return found == by_lower_case_.end() ? nullptr : found->second;
  }

  [[nodiscard]] bool is_complete() const { return is_complete_; }

 private:
  /// Returns whether the file exists.
  bool add(std::string_view name) {
    const std::optional<std::filesystem::path> path = finder_.find(name, folder_);
    if (!path) return false;
    if (!paths_.insert(*path).second) return true;
    const std::string subject = "the material file " + name_in_quotes(name);
    std::vector<std::string> faults;
    try {
      load(*path, {.on_warning = [&](const std::string& words) { faults.push_back(": " + words); }});
    } catch (const Error& error) {
      faults.push_back(std::string(" is left out: ") + error.what());
      is_complete_ = false;
    }
    // The caller may throw at a warning, which must not be caught above.
    for (const std::string& fault : faults) warn(*settings_, subject + fault);
    return true;
  }

  void load(const std::filesystem::path& path, const io::ReadSettings& settings) {
    const std::string bytes = read_bytes(path, kMaxMtlBytes);
    std::string scratch;
    for (auto& [name, material] :
         parse_mtl(without_padding(decoded(bytes, scratch)), path.parent_path(), settings)) {
      const auto added = by_name_.try_emplace(name, std::move(material)).first;
      by_lower_case_.try_emplace(lower_case(name), &added->second);
    }
  }

  std::filesystem::path folder_;
  const io::ReadSettings* settings_;
  FileFinder finder_;
  std::set<std::string_view> lists_;
  std::set<std::filesystem::path> paths_;
  std::map<std::string, FileMaterial, std::less<>> by_name_;
  std::map<std::string, const FileMaterial*> by_lower_case_;
  bool is_complete_ = true;
};

}  // namespace

std::string_view name_in_statement(std::string_view rest) {
  rest = trimmed(rest);
  for (std::size_t hash = rest.find('#', 1); hash != std::string_view::npos;
       hash = rest.find('#', hash + 1)) {
    const bool is_in_name = !is_space(rest[hash - 1]) || (hash + 1 < rest.size() && is_digit(rest[hash + 1]));
    if (!is_in_name) return trimmed(rest.substr(0, hash));
  }
  return rest;
}

std::vector<NamedMaterial> parse_mtl(std::string_view text, const std::filesystem::path& folder,
                                     const io::ReadSettings& settings) {
  MtlReader reader(folder);
  std::size_t faults = 0;
  std::string first_fault;
  for (Lines lines(text); !lines.is_done();) {
    const std::string_view line = trimmed(lines.take());
    std::string_view rest = line;
    const std::string keyword = lower_case(take_word(rest));
    if (!reader.read(keyword, name_in_statement(rest)) && faults++ == 0) {
      first_fault = "line " + std::to_string(lines.number()) + ": " + in_quotes(line);
    }
  }
  if (faults > 0) warn(settings, "skipped " + counted(faults, "faulty statement") + ", from " + first_fault);
  return std::move(reader).materials();
}

std::vector<FileMaterial> look_up_materials(std::span<const std::string_view> names,
                                            std::span<const std::string_view> libraries,
                                            const std::filesystem::path& folder,
                                            const io::ReadSettings& settings) {
  MaterialLibrary library(folder, settings);
  for (const std::string_view list : libraries) library.add_listed(list);
  std::vector<FileMaterial> materials;
  for (const std::string_view name : names) {
    const FileMaterial* const material = library.find(name);
    materials.push_back(material != nullptr ? *material : FileMaterial{});
    // Blender has two words for no material. A missing file has had its own warning.
    const bool means_none = name.empty() || name == "(null)" || name == "None";
    if (material == nullptr && !means_none && library.is_complete()) {
      warn(settings, "the material " + name_in_quotes(name) + " is in no material file");
    }
  }
  return materials;
}

}  // namespace voxhood::detail
