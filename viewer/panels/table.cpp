#include "palette.hpp"
#include "panels/panels.hpp"
#include "panels/widgets.hpp"

namespace voxhood::view {
namespace {

constexpr std::array kTableNames{"Robin Hood", "perfect", "linear"};

void show_histogram(const Report& report) {
  constexpr auto kLast = static_cast<std::size_t>(kMostProbeDistance);
  std::array<double, kLast + 1> counts{};
  for (std::size_t distance = 0; distance < report.histogram.size(); ++distance) {
    counts.at(std::min(distance, kLast)) += report.histogram.at(distance);
  }
  const Canvas plot = canvas("histogram", 5.4F);
  const float base = plot.high.y - ems(1);
  const auto x_of = [&](std::size_t bin) { return plot.x_at(static_cast<float>(bin) / counts.size()); };
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    const auto share = static_cast<float>(counts.at(bin) / std::max(std::ranges::max(counts), 1.0));
    plot.list->AddRectFilled({x_of(bin), base - 1 - std::ceil(share * (base - 1 - plot.low.y))},
                             {x_of(bin + 1) - 1, base},
                             color_of_slot(share > 0 ? static_cast<int>(bin) : Report::kEmpty));
    if (bin % 8 != 0) continue;
    label_at({bin == kLast ? plot.high.x : x_of(bin), base + 2}, bin == kLast ? 1 : 0,
             std::to_string(bin) + (bin == kLast ? "+" : ""));
  }
}

}  // namespace

void show_probe_distances(const App& app) {
  const Report& report = app.report();
  const ProbeSummary summary = summary_of(report);
  heading("Probe distances");
  note(grouped(report.voxels) + " voxels, " + grouped(summary.bricks) + " bricks, " + grouped(report.slots) +
       " slots");
  show_histogram(report);
  const Canvas row = canvas("summary", 0.9F);
  label_at(row.low, 0, "mean " + decimal(summary.mean, 2), kTextColor);
  label_at({row.x_at(0.5F), row.low.y}, 0.5F, "p99 " + grouped(summary.p99), kTextColor);
  label_at({row.high.x, row.low.y}, 1, "max " + grouped(summary.longest), kTextColor);
}

void show_slots(App& app) {
  const Report& report = app.report();
  heading("Slots");
  const Canvas strip = canvas("overview", 0.6F);
  if (ImGui::IsItemActive()) {
    app.settings.scroll =
        std::clamp((ImGui::GetIO().MousePos.x - strip.low.x) / (strip.high.x - strip.low.x), 0.0F, 1.0F);
  }
  if (report.slots == 0) return;
  for (std::size_t column = 0; column < report.overview.size(); ++column) {
    const auto x_of = [&](std::size_t at) {
      return strip.x_at(static_cast<float>(at) / Report::kOverviewColumns);
    };
    strip.list->AddRectFilled({x_of(column), strip.low.y}, {x_of(column + 1), strip.high.y},
                              color_of_slot(report.overview.at(column) - 1));
  }
  const std::uint32_t end = std::min<std::uint32_t>(report.first_listed + Report::kListedSlots, report.slots);
  const auto x_of_slot = [&](std::uint32_t slot) {
    return strip.x_at(static_cast<float>(slot) / static_cast<float>(report.slots));
  };
  strip.list->AddRect({x_of_slot(report.first_listed) - 2, strip.low.y - 2},
                      {x_of_slot(end) + 2, strip.high.y + 2}, kTextColor, 0, 0, 1.5F);

  const float side = (strip.high.x - strip.low.x) / Report::kListedColumns;
  const Canvas cells = canvas("cells", side * Report::kListedSlots / Report::kListedColumns / ems(1));
  for (std::uint32_t index = 0; index < report.listed.size(); ++index) {
    const glm::vec2 place(index % Report::kListedColumns, index / Report::kListedColumns);
    const glm::vec2 low = glm::round(glm::vec2(cells.low.x, cells.low.y) + place * side);
    const glm::vec2 high = glm::round(glm::vec2(cells.low.x, cells.low.y) + (place + 1.0F) * side) - 1.0F;
    const std::uint32_t slot = report.first_listed + index;
    const bool is_read = app.settings.look.selected && report.probe.mask != 0 && slot == report.probe.last;
    cells.list->AddRectFilled({low.x, low.y}, {high.x, high.y},
                              is_read ? kTextColor : color_of_slot(report.listed.at(index)));
  }
  note("Above, the longest probes across the table; below, slots " + grouped(report.first_listed) + " to " +
       grouped(end - 1) + ". Dark ones are empty.");
}

void show_comparison(const App& app) {
  const Comparison& comparison = app.timeline().comparison();
  heading("One moment in three tables");
  if (!comparison.failure.empty()) text(comparison.failure, kWarningColor, Font::small);
  if (comparison.columns) {
    const auto shown = static_cast<std::size_t>(app.timeline().table(app.settings));
    const auto row = [&](const char* name, auto value_of) {
      const Canvas line = canvas(*name == '\0' ? "names" : name, 0.8F);
      label_at(line.low, 0, name);
      for (std::size_t kind = 0; kind < kTableNames.size(); ++kind) {
        label_at({line.x_at(0.56F + 0.22F * static_cast<float>(kind)), line.low.y}, 1,
                 value_of(comparison.columns->at(kind), kind), kind == shown ? kAccentColor : kTextColor);
      }
    };
    row("", [](const auto& /*column*/, std::size_t kind) { return kTableNames.at(kind); });
    row("bricks", [](const auto& column, std::size_t /*kind*/) { return grouped(column.probes.bricks); });
    row("CPU build",
        [](const auto& column, std::size_t /*kind*/) { return decimal(column.build_ms, 1) + " ms"; });
    row("memory", [](const auto& column, std::size_t /*kind*/) { return bytes_in_words(column.bytes); });
    row("reads a hit",
        [](const auto& column, std::size_t /*kind*/) { return decimal(column.probes.reads_a_hit, 2); });
    row("longest probe",
        [](const auto& column, std::size_t /*kind*/) { return grouped(column.probes.longest); });
  }
  // With a baseline shown, one is nearly always being built; a bar that came and went would flicker.
  if (comparison.progress || app.settings.table != TableKind::robin_hood) {
    ImGui::ProgressBar(comparison.progress.value_or(1), {ImGui::GetContentRegionAvail().x, ems(0.4F)}, "");
    note("The perfect hash is built on another thread.");
  }
}

}  // namespace voxhood::view
