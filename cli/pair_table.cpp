#include "pair_table.hpp"

#include <array>
#include <charconv>
#include <iomanip>
#include <limits>
#include <ostream>

#include "output.hpp"
#include "utf8_path.hpp"
#include "voxhood/io/replace_file.hpp"

namespace cli {
namespace {

constexpr int kFloatDigits = std::numeric_limits<float>::max_digits10;

template <class Pair, class WriteRow>
void write_table(const std::string& path, const std::string& header, std::span<const Pair> pairs,
                 WriteRow write_row) {
  write_with_progress(path, [&](const voxhood::io::WriteSettings& settings) {
    voxhood::io::replace_file(utf8_path(path), [&](std::ostream& file) {
      file << std::setprecision(kFloatDigits) << header << '\n';
      for (std::size_t row = 0; row < pairs.size(); ++row) {
        settings.on_progress(static_cast<double>(row) / static_cast<double>(pairs.size()));
        write_row(file, pairs[row]);
        file << '\n';
      }
    });
  });
}

char mesh_of(const voxhood::TriangleId& triangle) { return triangle.instance_id == 0 ? 'A' : 'B'; }

}  // namespace

double rounded_down(float number) {
  constexpr int kExactDigits = 112;  // No float has more, so to_chars does not round.
  std::array<char, kExactDigits + 8> letters{};
  char* const end =
      std::to_chars(letters.data(), &letters.back(), number, std::chars_format::scientific, kExactDigits).ptr;
  std::string text(letters.data(), end);
  constexpr std::size_t kKept = kFloatDigits + 1;  // With the point.
  return std::stod(text.erase(kKept, text.find('e') - kKept));
}

void write_pairs(std::span<const voxhood::TrianglePair> pairs, const std::string& path) {
  write_table(path, "first,second", pairs, [](std::ostream& file, const voxhood::TrianglePair& pair) {
    file << pair.first.triangle << ',' << pair.second.triangle;
  });
}

void write_pairs(std::span<const voxhood::FeaturePair> pairs, FeatureColumns columns,
                 const std::string& path) {
  const std::string header = std::string("kind,a,b,c,d") + (columns.time ? ",time" : "") + ",distance" +
                             (columns.meshes ? ",first_mesh,second_mesh" : "");
  write_table(path, header, pairs, [&](std::ostream& file, const voxhood::FeaturePair& pair) {
    file << (pair.kind == voxhood::FeatureKind::vertex_face ? "vf" : "ee");
    for (const std::uint32_t vertex : pair.vertices) file << ',' << vertex;
    if (columns.time) file << ',' << rounded_down(pair.time);
    file << ',' << rounded_down(pair.distance);
    if (columns.meshes) file << ',' << mesh_of(pair.first) << ',' << mesh_of(pair.second);
  });
}

}  // namespace cli
