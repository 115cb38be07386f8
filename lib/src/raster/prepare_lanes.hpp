// MeshSnapper::snap and Footprint's constructor, with a triangle in each lane. It is compiled for each
// target; see exec/for_each_target.hpp.
//
// All is done in doubles, which hold the integers exactly. A triangle that is faulty, collapsed or too long
// for that takes the shared code.
namespace voxhood::detail::HWY_NAMESPACE {

/// Consecutive triangles of one mesh, with an array for each number.
class TriangleRun {
 public:
  static constexpr std::uint32_t kCapacity = 64;

  // NOLINTNEXTLINE(*-member-init): the arrays are written before they are read.
  TriangleRun(const MeshSnapper& mesh, std::uint32_t first, std::uint32_t count) {
    for (std::uint32_t index = 0; index < divide_up(count, kDoubleLanes) * kDoubleLanes; ++index) {
      Double3 corners[3];
      if (index >= count || !mesh.read_positions(first + index, corners)) {
        corners[0] = corners[1] = corners[2] = {};
      }
      for (int corner = 0; corner < 3; ++corner) {
        positions_[corner][0][index] = corners[corner].x;
        positions_[corner][1][index] = corners[corner].y;
        positions_[corner][2][index] = corners[corner].z;
      }
    }
    for (std::uint32_t index = 0; index < count; index += kDoubleLanes) lay_out(mesh, index);
  }

  [[nodiscard]] bool has(std::uint32_t index) const { return has_cell(laid_out_, index); }

  [[nodiscard]] Footprint footprint(std::uint32_t index) const {
    Triangle triangle{};
    for (int corner = 0; corner < 3; ++corner) {
      for (int axis = 0; axis < 3; ++axis) triangle.corner[corner][axis] = corners_[corner][axis][index];
    }
    return {triangle,
            {depth_axes_[index], clockwise_[index] != 0, static_cast<std::uint32_t>(rows_[index]),
             static_cast<std::uint32_t>(row_columns_[index]), row_starts_[index], row_shifts_[index],
             slopes_u_[index], slopes_v_[index]}};
  }

 private:
  using Tag = hn::ScalableTag<double>;
  using Lanes = hn::Vec<Tag>;
  using Mask = hn::Mask<Tag>;

  static constexpr Tag kDoubles{};
  static constexpr std::uint32_t kDoubleLanes = kLanes / 2;

  static HWY_INLINE Lanes all(double value) { return hn::Set(kDoubles, value); }
  static HWY_INLINE Lanes least(const Lanes (&of)[3]) { return hn::Min(of[0], hn::Min(of[1], of[2])); }
  static HWY_INLINE Lanes most(const Lanes (&of)[3]) { return hn::Max(of[0], hn::Max(of[1], of[2])); }
  static HWY_INLINE Lanes brick_of(Lanes units) { return hn::Floor(units * all(1.0 / kUnitsPerBrick)); }

  template <class Narrow>
  static HWY_INLINE void put(Narrow* first, Lanes values) {
    constexpr hn::Rebind<Narrow, Tag> kNarrow;
    hn::StoreU(hn::DemoteTo(kNarrow, values), kNarrow, first);
  }

  /// `snapped` is by axis, and then by corner. Returns where the triangle is in range and short enough.
  HWY_INLINE Mask snap(const MeshSnapper& mesh, std::uint32_t first, Lanes (&snapped)[3][3]) {
    constexpr double kLongest = 1 << 25;
    const Lanes limit = all(mesh.limit());
    Mask fits = hn::FirstN(kDoubles, kDoubleLanes);
    for (int axis = 0; axis < 3; ++axis) {
      const double* const row = mesh.from_origin().rows[axis];
      for (int corner = 0; corner < 3; ++corner) {
        Lanes offset = all(row[3]);
        for (int along = 2; along >= 0; --along) {
          offset =
              hn::MulAdd(all(row[along]), hn::LoadU(kDoubles, positions_[corner][along] + first), offset);
        }
        const Lanes units = snapped[axis][corner] =
            hn::Floor(hn::MulAdd(offset, all(mesh.scale()), all(0.5)));
        fits = hn::And(fits, hn::And(units >= hn::Neg(limit), units < limit));
        put(corners_[corner][axis] + first, units);
      }
      fits = hn::And(fits, most(snapped[axis]) - least(snapped[axis]) <= all(kLongest));
    }
    return fits;
  }

  HWY_INLINE void lay_out(const MeshSnapper& mesh, std::uint32_t first) {
    Lanes at[3][3];
    const Mask fits = snap(mesh, first, at);
    Lanes normal[3];
    for (int axis = 0; axis < 3; ++axis) {
      const Lanes(&u)[3] = at[(axis + 1) % 3];
      const Lanes(&v)[3] = at[(axis + 2) % 3];
      normal[axis] = (u[1] - u[0]) * (v[2] - v[0]) - (v[1] - v[0]) * (u[2] - u[0]);
    }
    const Mask faces_y = hn::Abs(normal[1]) > hn::Abs(normal[2]);
    const Mask faces_x = hn::Abs(normal[0]) > hn::Max(hn::Abs(normal[1]), hn::Abs(normal[2]));
    Lanes facing[3];
    Lanes seen[3][3];
    for (int axis = 0; axis < 3; ++axis) {
      const int if_x = (axis + 1) % 3;
      const int if_y = (axis + 2) % 3;
      facing[axis] =
          hn::IfThenElse(faces_x, normal[if_x], hn::IfThenElse(faces_y, normal[if_y], normal[axis]));
      for (int corner = 0; corner < 3; ++corner) {
        seen[axis][corner] = hn::IfThenElse(faces_x, at[if_x][corner],
                                            hn::IfThenElse(faces_y, at[if_y][corner], at[axis][corner]));
      }
    }
    const Lanes per_depth = all(-Footprint::kSlopeOne) / facing[2];
    put(depth_axes_ + first, hn::IfThenZeroElse(faces_x, hn::IfThenElse(faces_y, all(1), all(2))));
    put(clockwise_ + first, hn::IfThenElseZero(facing[2] < all(0), all(1)));
    put(slopes_u_ + first, facing[0] * per_depth);
    put(slopes_v_ + first, facing[1] * per_depth);
    lay_out_rows(seen[0], seen[1], first);
    laid_out_ |= std::uint64_t{lanes_where(kDoubles, hn::AndNot(facing[2] == all(0), fits))} << first;
  }

  HWY_INLINE void lay_out_rows(const Lanes (&u)[3], const Lanes (&v)[3], std::uint32_t first) {
    const Lanes first_u = brick_of(least(u));
    const Lanes first_v = brick_of(least(v));
    const Lanes rows = brick_of(most(v)) - first_v + all(1);
    const Lanes box_columns = brick_of(most(u)) - first_u + all(1);

    Lanes run = all(0);
    Lanes rise = all(0);
    for (int from = 0; from < 3; ++from) {
      const int to = (from + 1) % 3;
      const Mask is_longer = hn::Abs(v[to] - v[from]) > hn::Abs(rise);
      run = hn::IfThenElse(is_longer, u[to] - u[from], run);
      rise = hn::IfThenElse(is_longer, v[to] - v[from], rise);
    }
    const Lanes shift = run / rise;
    Lanes crossings[3];
    for (int corner = 0; corner < 3; ++corner) {
      crossings[corner] =
          (u[corner] - first_u * all(kUnitsPerBrick) - shift * (v[corner] - first_v * all(kUnitsPerBrick))) *
          all(1.0 / kUnitsPerBrick);
    }
    const Lanes left = least(crossings) + hn::Min(shift, all(0));
    const Lanes right = most(crossings) + hn::Max(shift, all(0));
    const Lanes float_error = (hn::Abs(left) + hn::Abs(shift) * rows + all(1)) * all(0x1p-21);
    const Lanes columns = hn::Floor(right - left + all(2) * float_error) + all(2);
    const Mask is_sheared = hn::And(hn::Min(rows, box_columns) > all(2), columns < box_columns);
    put(rows_ + first, rows);
    put(row_columns_ + first, hn::IfThenElse(is_sheared, columns, box_columns));
    put(row_starts_ + first, hn::IfThenElseZero(is_sheared, left - float_error));
    put(row_shifts_ + first, hn::IfThenElseZero(is_sheared, shift));
  }

  alignas(64) double positions_[3][3][kCapacity];
  std::int32_t corners_[3][3][kCapacity];
  std::int32_t depth_axes_[kCapacity];
  std::int32_t clockwise_[kCapacity];
  std::int32_t rows_[kCapacity];
  std::int32_t row_columns_[kCapacity];
  float row_starts_[kCapacity];
  float row_shifts_[kCapacity];
  std::int32_t slopes_u_[kCapacity];
  std::int32_t slopes_v_[kCapacity];
  std::uint64_t laid_out_ = 0;
};

HWY_NOINLINE HWY_FLATTEN inline void add_by_shared_code(FootprintGroup& group, std::uint32_t number) {
  group.add(number);
}

HWY_FLATTEN inline void prepare_in_lanes(const BuildJob& job, IndexRange triangles) {
  FootprintGroup group(job);
  while (triangles.size() > 0) {
    MeshSnapper mesh;
    TrianglePlace place{};
    job.triangles.visit(triangles.begin, [&](const MeshSnapper& own, TrianglePlace at) {
      mesh = own;
      place = at;
    });
    const std::uint32_t count =
        std::min({triangles.size(), mesh.triangle_count() - place.triangle, TriangleRun::kCapacity});
    const TriangleRun run(mesh, place.triangle, count);
    for (std::uint32_t index = 0; index < count; ++index, ++triangles.begin) {
      if (run.has(index)) {
        group.add(run.footprint(index), {triangles.begin, static_cast<std::int8_t>(place.encloses ? 1 : 0)});
      } else {
        add_by_shared_code(group, triangles.begin);
      }
    }
  }
  group.commit();
}

}  // namespace voxhood::detail::HWY_NAMESPACE
