#include "input.hpp"

namespace voxhood::view {
namespace {

/// A press that moves less than this is a click.
constexpr float kClickSlack = 4;

template <class Choice>
void cycle(Choice& choice, Choice last) {
  choice = choice == last ? Choice{} : static_cast<Choice>(static_cast<int>(choice) + 1);
}

}  // namespace

void Input::press(bool is_left, bool has_modifier, glm::vec2 position, glm::vec2 size) {
  last_ = position;
  if (is_left && !has_modifier && app_->settings.brush != Tool::off) {
    gesture_ = Gesture::brush;
    app_->brush(position / size, /*is_dragged=*/false);
  } else if (is_left && !has_modifier) {
    gesture_ = Gesture::click;
  } else {
    gesture_ = is_left && app_->grab(position / size) ? Gesture::drag_mesh : Gesture::pan;
  }
}

void Input::move(glm::vec2 position, glm::vec2 size) {
  if (gesture_ == Gesture::click) {
    if (glm::distance(position, last_) < kClickSlack) return;
    gesture_ = Gesture::orbit;
  }
  const glm::vec2 drag = (position - std::exchange(last_, position)) / size.y;
  if (gesture_ == Gesture::orbit) app_->camera.orbit(drag);
  if (gesture_ == Gesture::pan) app_->camera.pan(drag);
  if (gesture_ == Gesture::drag_mesh) app_->drag_mesh(drag);
  if (gesture_ == Gesture::brush) app_->brush(position / size, /*is_dragged=*/true);
}

void Input::release(glm::vec2 size) {
  if (std::exchange(gesture_, Gesture::none) == Gesture::click) app_->select(last_ / size);
}

void Input::type(unsigned int letter) {
  Settings& settings = app_->settings;
  if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  if (letter == ' ') settings.is_paused = !settings.is_paused;
  if (letter == '.') app_->step();
  if (letter == 'f') app_->frame_scene();
  if (letter == 'v') cycle(settings.voxelization.view, View::mesh);
  if (letter == 'c') cycle(settings.look.coloring, Coloring::color);
  if (letter == 't') cycle(settings.table, TableKind::linear);
  if (letter == 'm') cycle(settings.voxelization.mode, Mode::filled);
  if (letter == 'x') cycle(settings.look.clip, Clip::z);
  if (letter == 'b') cycle(settings.brush, Tool::carve);
  if (letter == 'p') settings.motion.pours = !settings.motion.pours;
  if (letter == 'i') settings.motion.shows_self_intersections = !settings.motion.shows_self_intersections;
  if (letter == 'o') settings.motion.shows_originals = !settings.motion.shows_originals;
  if (letter == 's') app_->save();
  if (letter == 'k') app_->tell_camera();
  if (letter == 'h') settings.shows_panels = !settings.shows_panels;
}

}  // namespace voxhood::view
