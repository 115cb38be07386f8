#pragma once

#include <nlohmann/json.hpp>
#include <vector>

#include "race.hpp"
#include "subject_run.hpp"

namespace voxhood::bench {

/// Prints results as a table when they come, and keeps them as JSON.
class Report {
 public:
  explicit Report(const Machine& machine);

  void add_ceilings(const std::vector<Timing>& timings);
  void add_subject(const Subject& subject, const SubjectResult& result);
  void add_race(const Race& race);
  void add_section(const Section& section);

  [[nodiscard]] const nlohmann::ordered_json& json() const { return json_; }

 private:
  nlohmann::ordered_json json_;
};

}  // namespace voxhood::bench
