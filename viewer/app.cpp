#include "app.hpp"

#include "camera_words.hpp"
#include "voxhood/io/write.hpp"

namespace voxhood::view {
namespace {

constexpr double kSingleStep = 1.0 / 30;

/// Voxels are shown as they were saved, and an animation as it was made.
Settings suited(Settings settings, const Contents& contents, const AppSettings& start) {
  Voxelization& voxelization = settings.voxelization;
  const int asked_resolution = start.settings.voxelization.resolution;
  if (asked_resolution != 0) voxelization.resolution = asked_resolution;
  for (const Model& model : contents.models) {
    if (model.is_cloud && voxelization.mode == Mode::solid) voxelization.mode = Mode::filled;
    if (model.own_resolution != 0 || model.animate) settings.motion.deformation = start.twist.value_or(0);
    if (model.own_resolution != 0 && asked_resolution == 0) voxelization.resolution = model.own_resolution;
  }
  if (contents.has_colors() && !start.keeps_coloring) settings.look.coloring = Coloring::color;
  settings.look.selected.reset();
  return settings;
}

bool asks_to_voxelize(const AppSettings& start) {
  const Voxelization& asked = start.settings.voxelization;
  return asked.resolution != 0 || asked.mode != Mode::conservative || asked.cuts_out ||
         asked.takes_first_triangle || start.twist.value_or(0) != 0;
}

}  // namespace

App::App(Loader loader, const AppSettings& start)
    : settings(start.settings),
      save_target({}, start.paths.empty() ? start.save_path : ""),
      start_(start),
      interop_(loader, {.backend = start.backend}),
      timeline_(interop_, read_contents({})),
      renderer_(start.renderer),
      times_(start.frames_timed) {
  if (settings.voxelization.resolution == 0) {
    settings.voxelization.resolution = is_software_renderer() ? 80 : 160;
  }
  // What is to be saved should have the file's shape.
  settings.motion.deformation = start.twist.value_or(start.save_path.empty() ? 1 : 0);
  if (start.is_unattended && !start.paths.empty()) {
    show(read_contents(start.paths));
  } else {
    start_reading(start.paths);
  }
}

void App::draw(double seconds, glm::ivec2 size, float free_width) {
  times_.start_frame();
  size_ = size;
  free_width_ = free_width;
  take_contents();
  const bool shows_originals = settings.motion.shows_originals && !timeline_.world().saved_voxels();
  if (std::exchange(framed_originals_, shows_originals) != shows_originals) frame_scene();
  if (std::exchange(wants_framing_, false)) {
    const float width = free_width * static_cast<float>(size.x) / (shows_originals ? 2.0F : 1.0F);
    camera.frame(timeline_.world().bounds(), width / static_cast<float>(size.y));
    if (is_starting_ && start_.camera) camera.choose(*start_.camera);
  }
  is_starting_ = is_starting_ && is_loading();
  const double paused_seconds = std::exchange(wants_step_, false) ? kSingleStep : 0;
  advance(settings.is_paused ? paused_seconds : seconds);
  // Each failure lowers the resolution, or turns off what failed.
  while (timeline_.shown() == nullptr) advance(0);
  timeline_.collect(start_.is_unattended, inspector_, settings);
  if (const std::string& failure = timeline_.comparison().failure;
      start_.is_unattended && !failure.empty() && settings.table != TableKind::robin_hood) {
    throw Error(failure);
  }

  report_ = inspector_.measure(sight(), settings.scroll);
  times_.finish(Stage::measure);
  renderer_.draw(sight(), times_);
}

void App::advance(double seconds) {
  has_built_ = false;
  Voxelization& wanted = settings.voxelization;
  const std::optional<SavedVoxels>& saved = timeline_.world().saved_voxels();
  wanted.keeps_colors =
      settings.look.coloring == Coloring::color && (!saved || saved->grid.channels().colors);
  if (saved) {
    wanted.resolution = saved->placement.resolution;
    wanted.mode = saved->grid.mode();
  }
  wanted.offset = std::clamp(wanted.offset, -wanted.most_offset(), wanted.most_offset());
  if (const Moment* const last = timeline_.shown(); last != nullptr && last->voxelization != wanted) {
    times_.forget();
    if (last->voxelization.resolution != wanted.resolution) settings.look.selected.reset();
  }
  if (std::exchange(timed_table_, settings.table) != settings.table) times_.forget();
  bool& wants_intersections = settings.motion.shows_self_intersections;
  if (std::exchange(times_intersections_, wants_intersections) != wants_intersections) times_.forget();
  try {
    has_built_ = timeline_.advance(seconds, settings, times_);
  } catch (const IntersectionError& error) {
    if (start_.is_unattended) throw;
    message = error.what();
    wants_intersections = false;
  } catch (const std::exception& error) {
    const Moment* const last = timeline_.shown();
    if (start_.is_unattended || (saved ? last == nullptr : wanted.resolution <= kLeastResolution)) throw;
    message = "At a resolution of " + std::to_string(wanted.resolution) + ": " + error.what();
    if (last != nullptr && timeline_.is_current(*last) && last->voxelization != wanted &&
        last->voxelization.keeps_colors == wanted.keeps_colors) {
      wanted = last->voxelization;
    } else if (saved) {
      wanted.view = View::voxels;
    } else {
      wanted.resolution = std::max(wanted.resolution / 2, kLeastResolution);
    }
  }
}

void App::finish_frame() {
  times_.finish(Stage::panels);
  if (has_built_) times_.keep_frame();
}

void App::open(std::vector<std::filesystem::path> paths) {
  if (may_leave()) start_reading(std::move(paths));
}

void App::start_reading(std::vector<std::filesystem::path> paths) {
  // Replacing a running future would block until it ends.
  next_paths_ = std::move(paths);
  if (!next_paths_.empty() && !loading_.valid()) {
    loading_ = std::async(std::launch::async, read_contents, std::exchange(next_paths_, {}));
  }
}

void App::take_contents() {
  if (!loading_.valid() || loading_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
  try {
    show(loading_.get());
  } catch (const std::exception& error) {
    message = error.what();
  }
  start_reading(std::exchange(next_paths_, {}));
}

void App::show(Contents contents) {
  const bool is_first = is_starting_ && contents.paths == start_.paths;
  std::vector<std::string> warnings = std::move(contents.warnings);
  if (is_first && contents.voxels && asks_to_voxelize(start_)) {
    warnings.push_back(contents.voxels->name +
                       ": its voxels are shown as they were saved, so --resolution, --mode, " +
                       "--twist, --first-triangle and --cut-out do not apply");
  }
  const Settings next_settings = suited(settings, contents, start_);
  SaveTarget next_target(contents.paths, is_first ? start_.save_path : "");
  timeline_.replace(std::move(contents));
  settings = next_settings;
  save_target = std::move(next_target);
  saved_edition_ = warned_edition_ = 0;
  times_.forget();
  message.clear();
  notice.clear();
  for (const std::string& warning : warnings) warn(warning);
  frame_scene();
}

void App::warn(const std::string& warning) {
  message += (message.empty() ? "warning: " : "\nwarning: ") + warning;
}

bool App::save() {
  message.clear();
  notice.clear();
  try {
    if (is_loading()) throw Error("nothing is saved while files are being read");
    save_target.check();
    io::write_voxels(timeline_.voxels_to_save(settings.voxelization), save_target.path,
                     {.on_warning = [&](const std::string& warning) { warn(warning); }});
  } catch (const std::exception& error) {
    if (start_.is_unattended) throw;
    message = error.what();
    return false;
  }
  saved_edition_ = timeline_.world().sculpture().edition();
  notice = "saved: " + save_target.path;
  return true;
}

bool App::has_unsaved_strokes() const {
  const Sculpture& sculpture = timeline_.world().sculpture();
  return !sculpture.is_empty() && sculpture.edition() != saved_edition_;
}

bool App::may_leave() {
  const std::uint64_t edition = timeline_.world().sculpture().edition();
  if (!has_unsaved_strokes() || std::exchange(warned_edition_, edition) == edition) return true;
  message.clear();
  if (save_target.is_chosen() && save()) return true;
  warn("the strokes are not saved; press s to save them, or do that again to drop them");
  return false;
}

void App::tell_camera() { notice = "--camera " + words_for(camera); }

void App::step() {
  settings.is_paused = true;
  wants_step_ = true;
}

Report App::pick(glm::vec2 point) {
  if (timeline_.shown() == nullptr) return {};
  return inspector_.pick(sight(), {point.x, 1 - point.y});
}

void App::select(glm::vec2 point) {
  const Report picked = pick(point);
  settings.look.selected = picked.is_hit != 0 ? std::optional(picked.voxel) : std::nullopt;
  settings.scroll = picked.is_hit != 0 ? std::nullopt : std::optional(settings.scroll.value_or(0.5F));
}

bool App::grab(glm::vec2 point) {
  const Report picked = pick(point);
  if (picked.is_hit == 0 || timeline_.world().mesh_count() == 0) return false;
  // The inside of a solid has no instance.
  grabbed_mesh_ = picked.instance == kNoId ? timeline_.world().held_mesh() : picked.instance;
  grabbed_distance_ = picked.distance / static_cast<float>(timeline_.shown()->voxelization.resolution);
  return true;
}

void App::drag_mesh(glm::vec2 drag) {
  timeline_.drag(grabbed_mesh_, camera.offset_for(drag, grabbed_distance_));
}

void App::brush(glm::vec2 point, bool is_dragged) {
  const Report picked = pick(point);
  if (picked.is_hit == 0) return;
  const Placement& placement = timeline_.shown()->placement;
  // Measured on the screen, or a resting pointer would pile ball on ball towards the eye.
  const glm::vec3 moved =
      camera.offset_for(point - last_stroke_, picked.distance / static_cast<float>(placement.resolution));
  if (is_dragged && glm::length(moved) < settings.brush_radius / 3) return;
  last_stroke_ = point;
  const bool adds = settings.brush == Tool::add;
  // A ball that holds only the voxel that was hit would add nothing.
  const double radius = std::max<double>(settings.brush_radius, adds ? 1.01 / placement.resolution : 0);
  timeline_.sculpture().stroke(placement.to_scene(placement.space.center_of(picked.voxel)), radius, adds);
}

bool App::is_idle() const {
  return settings.is_paused && !has_built_ && renderer_.is_refined() && !is_loading() &&
         !timeline_.comparison().progress;
}

std::string App::title() const {
  std::string title = "voxhood: " + timeline_.world().title() + (settings.is_paused ? ", paused" : "");
  if (settings.voxelization.has_field()) title += ", " + std::string(name_of(settings.voxelization.view));
  if (!timeline_.world().sculpture().is_empty()) title += has_unsaved_strokes() ? ", edited" : ", saved";
  if (const std::optional<Int3>& voxel = settings.look.selected) {
    title += ", voxel " + std::to_string(voxel->x) + " " + std::to_string(voxel->y) + " " +
             std::to_string(voxel->z);
  }
  return title;
}

std::string App::hand_over() const {
  if (interop_.why_copying().empty()) return "CUDA builds into GL's buffer";
  return "copying, since " + std::string(interop_.why_copying());
}

}  // namespace voxhood::view
