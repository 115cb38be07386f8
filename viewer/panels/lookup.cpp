// Tells how the selected voxel is found.
#include <bit>
#include <sstream>

#include "panels/panels.hpp"
#include "panels/widgets.hpp"

namespace voxhood::view {
namespace {

std::string triple(int x, int y, int z) {
  return std::to_string(x) + ", " + std::to_string(y) + ", " + std::to_string(z);
}

std::string hexadecimal(std::uint32_t value) {
  std::ostringstream words;
  words << "0x" << std::hex << value;
  return words.str();
}

/// Its 24 parts, and which of them the key's hash falls in.
void show_guide_word(const Report::Probe& probe) {
  constexpr std::uint32_t kParts = 24;
  const std::uint32_t push = probe.guide >> kParts;
  fact("guide word", hexadecimal(probe.guide) + ": pushed by " + std::to_string(push));
  const Canvas row = canvas("parts", 0.55F);
  std::uint32_t next_slot = probe.home + push;
  for (std::uint32_t part = 0; part < kParts; ++part) {
    const bool is_taken = (probe.guide >> part & 1) != 0;
    const bool is_own = is_taken && next_slot++ == probe.first && probe.reads > 1;
    const ImU32 color = is_taken ? kDimColor : kWellColor;
    row.list->AddRectFilled({row.x_at(static_cast<float>(part) / kParts), row.low.y},
                            {row.x_at(static_cast<float>(part + 1) / kParts) - 2, row.high.y},
                            is_own ? kTextColor : color, 1);
  }
}

/// The slots from the home on, each with its own entry's probe distance. Those that are read are framed.
void show_path(const Report& report) {
  constexpr std::uint32_t kCells = 14;
  const Report::Probe& probe = report.probe;
  const auto from_home = [&](std::uint32_t slot) {
    return (slot + report.slots - probe.home) % report.slots;
  };
  const std::uint32_t last = from_home(probe.last);
  const Canvas row = canvas("path", 2.3F);
  for (std::uint32_t cell = 0; cell < kCells; ++cell) {
    // A long path loses its middle.
    const bool is_cut = last >= kCells && cell >= 3;
    const std::uint32_t step = is_cut ? cell + last + 1 - kCells : cell;
    const ImVec2 low(row.x_at(static_cast<float>(cell) / kCells) + 1, row.low.y + 1);
    const ImVec2 high(row.x_at(static_cast<float>(cell + 1) / kCells) - 2, row.low.y + ems(1.25F));
    const ImVec2 middle((low.x + high.x) / 2, low.y + ems(0.15F));
    if ((is_cut && cell == 3) || step >= report.path.size()) {
      label_at(middle, 0.5F, "...");
      continue;
    }
    const std::int32_t distance = report.path.at(step);
    row.list->AddRectFilled(low, high, color_of_slot(distance), 2);
    if (distance >= 0 && distance < 100) {
      label_at(middle, 0.5F, std::to_string(distance), distance < 9 ? kTextColor : IM_COL32_BLACK);
    }
    if (step >= from_home(probe.first) && step <= last) row.list->AddRect(low, high, kTextColor, 2, 0, 2);
    if (step == last && last > 2) label_at({high.x, high.y + 2}, 1, probe.mask != 0 ? "found" : "miss");
  }
  label_at({row.low.x, row.low.y + ems(1.25F) + 2}, 0, "home");
}

std::string story_of(const Report& report, TableKind table) {
  const Report::Probe& probe = report.probe;
  if (probe.mask == 0 && report.is_hit != 0) {
    return "It lies in a full cell of a coarser level, and needs no brick.";
  }
  if (probe.reads == 0) return "The surface has moved on. The table's bounds tell so without a read.";
  const std::string reads = std::to_string(probe.reads) + (probe.reads == 1 ? " read" : " reads");
  if (probe.mask == 0) return "The surface has moved on. The miss takes " + reads + ".";
  if (table == TableKind::perfect) return reads + ": an offset, and the one slot that it leads to.";
  if (table == TableKind::linear) return reads + ": every slot from the home on.";
  const std::uint32_t skipped = probe.first - probe.home;
  return reads + ": the guide word points " + (skipped == 0 ? "at" : std::to_string(skipped) + " past") +
         " the home, and only the framed slots are read.";
}

}  // namespace

void show_lookup(const App& app) {
  heading("One lookup");
  const std::optional<Int3>& voxel = app.settings.look.selected;
  const Report& report = app.report();
  if (!voxel || report.slots == 0) {
    note("Click a voxel to follow its key through the table.");
    return;
  }
  const Report::Probe& probe = report.probe;
  const TableKind table = app.timeline().table(app.settings);
  fact("voxel", triple(voxel->x, voxel->y, voxel->z) + (report.is_hit != 0 ? "" : ", empty"));
  const int set = probe.mask == 0 && report.is_hit != 0 ? 64 : std::popcount(probe.mask);
  fact("key of its brick",
       triple(voxel->x >> 2, voxel->y >> 2, voxel->z >> 2) + ", with " + std::to_string(set) + " of 64 set");
  if (table == TableKind::perfect) {
    const glm::ivec3 offset = glm::uvec3(probe.guide) >> glm::uvec3(0, 8, 16) & 255U;
    fact("offset", "number " + grouped(probe.hash) + ": " + triple(offset.x, offset.y, offset.z));
    fact("slot", grouped(probe.home));
  } else {
    fact("hash, and its home", hexadecimal(probe.hash) + ", slot " + grouped(probe.home));
  }
  if (table == TableKind::robin_hood) show_guide_word(probe);
  if (probe.reads > (table == TableKind::robin_hood ? 1U : 0U)) show_path(report);
  note(story_of(report, table));
}

}  // namespace voxhood::view
