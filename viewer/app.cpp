#include "app.hpp"

namespace voxhood::view {
namespace {

constexpr double kSingleStep = 1.0 / 30;

/// Voxels are shown as they were saved, and an animation as it was made.
void suit(Settings& settings, const std::vector<Model>& models, bool keeps_resolution) {
  for (const Model& model : models) {
    if (model.is_cloud && settings.voxelization.mode == Mode::solid) {
      settings.voxelization.mode = Mode::filled;
    }
    if (model.own_resolution != 0 || model.animate) settings.motion.deformation = 0;
    if (model.own_resolution != 0 && !keeps_resolution) {
      settings.voxelization.resolution = model.own_resolution;
    }
  }
}

Settings with_defaults(Settings settings, const std::vector<Model>& models) {
  suit(settings, models, settings.voxelization.resolution != 0);
  if (settings.voxelization.resolution == 0) {
    settings.voxelization.resolution = is_software_renderer() ? 80 : 160;
  }
  return settings;
}

}  // namespace

App::App(Loader loader, std::vector<Model> models, const AppSettings& start)
    : settings(with_defaults(start.settings, models)),
      keeps_resolution_(start.settings.voxelization.resolution != 0),
      is_unattended_(start.is_unattended),
      interop_(loader, {.backend = start.backend}),
      timeline_(interop_, std::move(models)),
      renderer_(start.renderer),
      times_(start.frames_timed) {
  if (start.twist) settings.motion.deformation = *start.twist;
}

void App::draw(double seconds, glm::ivec2 size, float free_width) {
  times_.start_frame();
  size_ = size;
  take_loaded_models();
  if (std::exchange(wants_framing_, false)) {
    camera.frame(timeline_.world().bounds(),
                 free_width * static_cast<float>(size.x) / static_cast<float>(size.y));
  }
  const double paused_seconds = std::exchange(wants_step_, false) ? kSingleStep : 0;
  advance(settings.is_paused ? paused_seconds : seconds);
  // Each failure lowers the resolution, or turns off what failed.
  while (timeline_.shown() == nullptr) advance(0);
  timeline_.collect(is_unattended_, inspector_, settings);
  if (const std::string& failure = timeline_.comparison().failure;
      is_unattended_ && !failure.empty() && settings.table != TableKind::robin_hood) {
    throw Error(failure);
  }

  const Sight sight = timeline_.sight(settings, camera, size);
  report_ = inspector_.measure(sight, settings.scroll);
  times_.finish(Stage::measure);
  renderer_.draw(sight, times_);
}

void App::advance(double seconds) {
  has_built_ = false;
  Voxelization& wanted = settings.voxelization;
  wanted.keeps_colors = settings.look.coloring == Coloring::color;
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
    if (is_unattended_) throw;
    message = error.what();
    wants_intersections = false;
  } catch (const std::exception& error) {
    if (is_unattended_ || wanted.resolution <= kLeastResolution) throw;
    message = "At a resolution of " + std::to_string(wanted.resolution) + ": " + error.what();
    const Moment* const last = timeline_.shown();
    if (last != nullptr && last->voxelization != wanted &&
        last->voxelization.keeps_colors == wanted.keeps_colors) {
      wanted = last->voxelization;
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
  // Replacing a running future would block until it ends.
  next_paths_ = std::move(paths);
  if (!next_paths_.empty() && !loading_.valid()) {
    loading_ = std::async(std::launch::async, read_models, std::exchange(next_paths_, {}));
  }
}

void App::take_loaded_models() {
  if (!loading_.valid() || loading_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
  try {
    std::vector<Model> models = loading_.get();
    Settings suited = settings;
    suit(suited, models, keeps_resolution_);
    timeline_.replace_models(std::move(models));
    settings = suited;
    settings.look.selected.reset();
    times_.forget();
    message.clear();
    frame_scene();
  } catch (const std::exception& error) {
    message = error.what();
  }
  open(std::exchange(next_paths_, {}));
}

void App::step() {
  settings.is_paused = true;
  wants_step_ = true;
}

Report App::pick(glm::vec2 point) {
  if (timeline_.shown() == nullptr) return {};
  return inspector_.pick(timeline_.sight(settings, camera, size_), {point.x, 1 - point.y});
}

void App::select(glm::vec2 point) {
  const Report picked = pick(point);
  settings.look.selected = picked.is_hit != 0 ? std::optional(picked.voxel) : std::nullopt;
  settings.scroll = picked.is_hit != 0 ? std::nullopt : std::optional(settings.scroll.value_or(0.5F));
}

bool App::grab(glm::vec2 point) {
  const Report picked = pick(point);
  if (picked.is_hit == 0) return false;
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
  const Voxelization& shown = timeline_.shown()->voxelization;
  // Measured on the screen, or a resting pointer would pile ball on ball towards the eye.
  const glm::vec3 moved =
      camera.offset_for(point - last_stroke_, picked.distance / static_cast<float>(shown.resolution));
  if (is_dragged && glm::length(moved) < settings.brush_radius / 3) return;
  last_stroke_ = point;
  timeline_.sculpture().stroke({shown.space().center_of(picked.voxel), settings.brush_radius},
                               settings.brush == Tool::add);
}

bool App::is_idle() const {
  return settings.is_paused && !has_built_ && renderer_.is_refined() && !is_loading() &&
         !timeline_.comparison().progress;
}

std::string App::title() const {
  std::string title = "voxhood: " + timeline_.world().title() + (settings.is_paused ? ", paused" : "");
  if (settings.voxelization.has_field()) title += ", " + std::string(name_of(settings.voxelization.view));
  if (!timeline_.world().sculpture().is_empty()) title += ", edited";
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
