// Faces join into runs along a row, and a run joins the one below it if both have the same ends and colour.
#include "io/rectangles.hpp"

#include <optional>

#include "io/voxel_order.hpp"

namespace voxhood::detail {
namespace {

/// Takes faces plane by plane, and row by row.
class RowMerger {
 public:
  RowMerger(AxisOrder axes, std::vector<FaceRectangle>& rectangles)
      : normal_(static_cast<std::size_t>(axes[0])),
        up_(static_cast<std::size_t>(axes[1])),
        along_(static_cast<std::size_t>(axes[2])),
        rectangles_(&rectangles) {}

  void add(const FaceRectangle& face) {
    const bool is_same_row =
        run_ && run_->low[normal_] == face.low[normal_] && run_->low[up_] == face.low[up_];
    if (is_same_row && run_->end[along_] == face.low[along_] && run_->color == face.color) {
      ++run_->end[along_];
      return;
    }
    end_run();
    if (!is_same_row) {
      below_ = std::exchange(row_, {});
      next_below_ = 0;
    }
    run_ = face;
  }

  void end_run() {
    if (!run_) return;
    const FaceRectangle run = *run_;
    run_.reset();
    for (; next_below_ < below_.size(); ++next_below_) {
      FaceRectangle& below = (*rectangles_)[below_[next_below_]];
      if (below.low[along_] > run.low[along_]) break;
      if (continues(below, run)) {
        ++below.end[up_];
        row_.push_back(below_[next_below_++]);
        return;
      }
    }
    row_.push_back(rectangles_->size());
    rectangles_->push_back(run);
  }

 private:
  [[nodiscard]] bool continues(const FaceRectangle& below, const FaceRectangle& run) const {
    return below.low[normal_] == run.low[normal_] && below.end[up_] == run.low[up_] &&
           below.low[along_] == run.low[along_] && below.end[along_] == run.end[along_] &&
           below.color == run.color;
  }

  std::size_t normal_;
  std::size_t up_;
  std::size_t along_;
  std::vector<FaceRectangle>* rectangles_;
  std::optional<FaceRectangle> run_;
  std::vector<std::size_t> row_;    ///< The rectangles that reach into this row, in order.
  std::vector<std::size_t> below_;  ///< The same for the row before.
  std::size_t next_below_ = 0;
};

}  // namespace

void merge_faces(std::vector<Brick> bricks, int face, ShownColors& colors, Progress& progress,
                 std::vector<FaceRectangle>& rectangles) {
  const AxisOrder axes{axis_of(face), (axis_of(face) + 1) % 3, (axis_of(face) + 2) % 3};
  RowMerger merger(axes, rectangles);
  for_each_voxel_in_order(std::move(bricks), axes, progress, [&](Int3 voxel) {
    merger.add(FaceRectangle::of_voxel(voxel, face, colors.of(voxel)));
  });
  merger.end_run();
}

}  // namespace voxhood::detail
