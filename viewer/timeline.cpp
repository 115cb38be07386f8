#include "timeline.hpp"

namespace voxhood::view {
namespace {

/// Longer steps would let a mesh jump through the spheres.
constexpr double kLongestStep = 0.08;

}  // namespace

Timeline::Timeline(const gl::Interop& interop, Contents contents)
    : interop_(interop), world_(std::make_unique<World>(interop, std::move(contents))) {}

void Timeline::replace(Contents contents) {
  world_ = std::make_unique<World>(interop_, std::move(contents));
  builds_before_world_ = builds_;
  drop_job();
  compared_.reset();
  comparison_ = {};
  has_changed_ = true;
}

void Timeline::drag(std::size_t mesh, glm::vec3 offset) {
  world_->drag(mesh, offset);
  has_changed_ = true;
}

bool Timeline::advance(double seconds, const Settings& settings, StageTimes& times) {
  seconds_owed_ = std::min(seconds_owed_ + seconds, kLongestStep);
  const Voxelization& wanted = settings.voxelization;
  // A baseline holds masks, and no distances.
  const bool wants_baseline = !wanted.has_field() && settings.table != TableKind::robin_hood &&
                              (comparison_.failure.empty() || compared_ != wanted);
  if (job_ && compared_ != wanted) drop_job();
  if (job_ && wants_baseline) return false;

  const bool is_stale = !shown_ || !is_current(*shown_) || shown_->voxelization != wanted;
  const bool is_still = !is_stale && !has_changed_ && seconds_owed_ == 0 && built_motion_ == settings.motion;
  // Comparing copies the grid to the host. So unless a baseline is shown, it waits for a slider to rest, and
  // is repeated only when the scene stands still. Only the panels show the result.
  const bool compares =
      !job_ && !wanted.has_field() && (wants_baseline || settings.shows_panels) &&
      (wants_baseline || (!is_stale && compared_ != wanted) || (is_still && comparison_.failure.empty()));
  const bool lacks_tables = compares && (compared_ != wanted || blocks_moment_ != builds_);
  if (is_still && shown_->number == builds_ && !lacks_tables) return false;

  std::unique_ptr<Moment> moment = std::move(spare_);
  if (!moment || !is_current(*moment) || moment->voxelization != wanted) {
    moment.reset();
    moment = world_->make_moment(wanted);
  }
  moment->number = builds_ + 1;
  world_->step(std::exchange(seconds_owed_, 0), settings.motion, *moment, times, [&](const Grid& grid) {
    if (compares) start_job(grid, *moment);
  });
  // This throws if a part is past the driver's limit.
  bind_parts(*moment);

  ++builds_;
  has_changed_ = false;
  built_motion_ = settings.motion;
  spare_ = std::move(moment);
  if (!(job_ && wants_baseline) || !shown_) std::swap(shown_, spare_);
  return true;
}

void Timeline::start_job(const Grid& grid, const Moment& moment) {
  if (compared_ != moment.voxelization) comparison_ = {};
  compared_ = moment.voxelization;
  job_moment_ = moment.number;
  try {
    job_ = std::make_unique<BaselineJob>(grid, moment.voxelization.load_factor);
  } catch (const std::exception& error) {
    comparison_ = {.columns = {}, .progress = {}, .failure = error.what()};
  }
}

void Timeline::drop_job() {
  if (!job_) return;
  job_->cancel();
  dropped_jobs_.push_back(std::move(job_));
}

void Timeline::collect(bool waits, Inspector& inspector, const Settings& settings) {
  std::erase_if(dropped_jobs_, [](const std::unique_ptr<BaselineJob>& job) { return job->is_done(); });
  if (job_ && job_moment_ == builds_ && std::exchange(measured_moment_, builds_) != builds_) {
    Sight of_job = sight(settings, {}, {1, 1});
    of_job.moment = shown_->number == builds_ ? shown_.get() : spare_.get();
    of_job.baseline = 0;
    job_probes_ = summary_of(inspector.measure(of_job, 0));
  }
  comparison_.progress = job_ ? std::optional(job_->progress()) : std::nullopt;
  if (!job_ || !(waits || job_->is_done())) return;
  comparison_ = {};
  try {
    const BuiltTables tables = std::exchange(job_, nullptr)->take();
    if (spare_ && spare_->number == job_moment_ && job_moment_ == builds_) std::swap(shown_, spare_);
    GLint64 most_bytes = 0;
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &most_bytes);
    std::array<Comparison::Column, 3> columns;
    for (std::size_t kind = 0; kind < tables.size(); ++kind) {
      const BuiltTable& table = tables.at(kind);
      if (std::cmp_greater(std::span(table.block).size_bytes(), most_bytes)) {
        throw Error("a baseline is past the driver's limit for a storage block; lower the resolution");
      }
      if (!table.block.empty()) blocks_.at(kind) = make_buffer(table.block);
      Sight of_table = sight(settings, {}, {1, 1});
      of_table.baseline = blocks_.at(kind);
      const ProbeSummary probes = kind == 0 ? job_probes_ : summary_of(inspector.measure(of_table, 0));
      columns.at(kind) = {table.build_ms, table.bytes, probes};
    }
    blocks_moment_ = job_moment_;
    comparison_.columns = columns;
  } catch (const std::exception& error) {
    blocks_moment_ = 0;
    comparison_.failure = error.what();
  }
}

TableKind Timeline::table(const Settings& settings) const {
  return shown_ && shown_->number == blocks_moment_ ? settings.table : TableKind::robin_hood;
}

Sight Timeline::sight(const Settings& settings, const Camera& camera, glm::ivec2 size,
                      float free_width) const {
  const GLuint baseline = blocks_.at(static_cast<std::size_t>(table(settings)));
  Look look = settings.look;
  if (look.coloring == Coloring::color && !shown_->voxelization.keeps_colors) {
    look.coloring = Coloring::normal;
  }
  if (shown_->voxelization.view == View::slice) look.clip = look.slice_axis();
  // No ray finds the mesh, so there are no reads to count.
  if (shown_->voxelization.view == View::mesh && look.coloring == Coloring::steps) {
    look.coloring = Coloring::probe;
  }
  return {shown_.get(),
          shown_->number,
          baseline,
          camera,
          look,
          size,
          shown_->originals.empty() ? 0 : free_width / 2};
}

}  // namespace voxhood::view
