#include "inspector.hpp"

#include <numeric>

namespace voxhood::view {

ProbeSummary summary_of(const Report& report) {
  ProbeSummary summary{.bricks = std::accumulate(report.histogram.begin(), report.histogram.end(), 0U)};
  if (summary.bricks == 0) return summary;
  double nearer = 0;
  for (std::uint32_t distance = 0; distance < report.histogram.size(); ++distance) {
    const double share = report.histogram.at(distance) / static_cast<double>(summary.bricks);
    summary.mean += share * distance;
    if (nearer < 0.99) summary.p99 = distance;
    nearer += share;
  }
  summary.longest = static_cast<std::uint32_t>(std::ranges::max(report.overview) - 1);
  summary.reads_a_hit = report.reads / static_cast<double>(summary.bricks);
  return summary;
}

Report Inspector::measure(const Sight& sight, std::optional<float> scroll) {
  return run(sight, {-1, -1}, scroll.value_or(-1));
}

Report Inspector::pick(const Sight& sight, glm::vec2 point) { return run(sight, glm::max(point, 0.0F), 0); }

Report Inspector::run(const Sight& sight, glm::vec2 picked, float scroll) {
  std::optional<Program>& program = programs_[sight.variant()];
  if (!program) program = inspect_program(sight.variant());
  sight.apply(*program);
  program->set("picked", picked);
  program->set("scroll", scroll);
  glClearNamedBufferData(buffer_, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, kResultBinding, buffer_);
  program->dispatch({Report::kOverviewColumns, 1});
  Report report{};
  glGetNamedBufferSubData(buffer_, 0, sizeof report, &report);
  return report;
}

}  // namespace voxhood::view
