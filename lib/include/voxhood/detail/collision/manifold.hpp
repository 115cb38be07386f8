// Collects one shape's contacts, merges those in a plane, and keeps the deepest.
#pragma once

#include <cstdint>

#include "voxhood/contact.hpp"
#include "voxhood/detail/collision/vec.hpp"

namespace voxhood::detail {

/// Keeps up to kInPlane contacts in each plane: those that span the largest patch.
template <std::uint32_t kInPlane>
class Manifold {
 public:
  /// A contact in voxel space. It has no defaults, so that the unused ones cost nothing.
  struct Entry {
    Vec point;
    Vec normal;
    double separation;
    std::uint64_t feature;
    std::int32_t voxel[3];
    bool has_priority;  ///< As a corner of the shape has. Of two contacts at one point, such a one wins.
  };

  /// The entries are outside the object, because an array member would keep the owner out of a GPU's
  /// registers.
  VOXHOOD_HD explicit Manifold(Entry (&entries)[kMaxContacts]) : entries_(entries) {}

  [[nodiscard]] VOXHOOD_HD double least_separation() const {
    return size_ > 0 ? entries_[extreme(1)].separation : DBL_MAX;
  }

  /// Gives the deepest contact this separation, and any that would then be deeper.
  VOXHOOD_HD void set_least_separation(double separation) {
    if (size_ > 0) entries_[extreme(1)].separation = separation;
    for (std::uint32_t index = 0; index < size_; ++index) {
      entries_[index].separation = larger(entries_[index].separation, separation);
    }
  }

  template <class IsUnwanted>
  VOXHOOD_HD void remove_if(IsUnwanted is_unwanted) {
    for (std::uint32_t index = size_; index-- > 0;) {
      if (is_unwanted(entries_[index])) entries_[index] = entries_[--size_];
    }
    if (size_ < kMaxContacts) dropped_ = 0;  // A count must not promise contacts that are not written.
  }

  /// Keeps the contacts that it has, and from now on ignores any that touches.
  VOXHOOD_HD void take_only_gaps() { settled_ = size_; }

  VOXHOOD_HD void add(const Entry& entry) {
    if (settled_ > 0 && entry.separation <= 0) return;
    std::uint32_t plane[kInPlane] = {};
    std::uint32_t in_plane = 0;
    for (std::uint32_t index = 0; index < size_ && in_plane < kInPlane; ++index) {
      Entry& other = entries_[index];
      if (dot(other.normal, entry.normal) < 1 - 1e-9 ||
          std::fabs(dot(other.point - entry.point, entry.normal)) > 1e-3) {
        continue;
      }
      if (kInPlane == 1 || is_within(other.point - entry.point, 1e-3)) {
        const bool wins = entry.has_priority == other.has_priority ? entry.separation < other.separation
                                                                   : entry.has_priority;
        if (wins && index >= settled_) other = entry;
        return;
      }
      plane[in_plane++] = index;
    }
    if (in_plane == kInPlane) {
      widen(plane, entry);
    } else if (size_ < kMaxContacts) {
      entries_[size_++] = entry;
    } else {
      ++dropped_;
      Entry& last = entries_[extreme(-1)];
      if (entry.separation < last.separation) last = entry;
    }
  }

  /// Writes the contacts, deepest first, empties the manifold, and returns how many there were.
  VOXHOOD_HD std::uint32_t write(const GridSpace& space, Contact* contacts, std::uint32_t capacity) {
    const std::uint32_t count = size_ + dropped_;
    for (std::uint32_t written = 0; written < capacity && size_ > 0; ++written) {
      Entry& entry = entries_[extreme(1)];
      contacts[written] = {to_world(space, entry.point),
                           entry.separation * space.voxel_size,
                           entry.feature,
                           narrowed(entry.normal),
                           {entry.voxel[0], entry.voxel[1], entry.voxel[2]}};
      entry = entries_[--size_];
    }
    return count;
  }

 private:
  /// The deepest entry for a sign of 1, and the shallowest for -1.
  [[nodiscard]] VOXHOOD_HD std::uint32_t extreme(double sign) const {
    std::uint32_t best = 0;
    for (std::uint32_t index = 1; index < size_; ++index) {
      if (entries_[index].separation * sign < entries_[best].separation * sign) best = index;
    }
    return best;
  }

  /// A measure of a patch: it grows with the distance of two points, and with the area and length of four.
  VOXHOOD_HD static double span_of(const Vec (&points)[kInPlane]) {
    double length = 0;
    double area = 0;  // NOLINT(misc-const-correctness): it changes for four points.
    for (std::uint32_t a = 1; a < kInPlane; ++a) {
      for (std::uint32_t b = 0; b < a; ++b) {
        length = larger(length, dot(points[a] - points[b], points[a] - points[b]));
      }
      if constexpr (kInPlane == 4) {
        const Vec across = cross(points[a] - points[0], points[a % 3 + 1] - points[(a + 1) % 3 + 1]);
        area = larger(area, std::sqrt(dot(across, across)));
      }
    }
    return area + length / 1024;
  }

  /// Replaces a contact in the entry's plane if that widens the patch, or if the entry is the deepest.
  VOXHOOD_HD void widen(const std::uint32_t (&plane)[kInPlane], const Entry& entry) {
    Vec points[kInPlane];
    std::uint32_t deepest = plane[0];
    bool all_have_priority = true;
    for (std::uint32_t place = 0; place < kInPlane; ++place) {
      points[place] = entries_[plane[place]].point;
      all_have_priority = all_have_priority && entries_[plane[place]].has_priority;
      if (entries_[plane[place]].separation < entries_[deepest].separation) deepest = plane[place];
    }
    if (all_have_priority && !entry.has_priority) return;
    constexpr double kLevel = 1e-6;
    const double deeper = entries_[deepest].separation - entry.separation;
    double widest = deeper > kLevel || (entry.has_priority && !all_have_priority) ? -1 : span_of(points);
    std::uint32_t replaced = kMaxContacts;
    for (std::uint32_t place = 0; place < kInPlane; ++place) {
      const bool outranks = entries_[plane[place]].has_priority && !all_have_priority;
      if (plane[place] < settled_ || outranks || (plane[place] == deepest && deeper < -kLevel)) continue;
      points[place] = entry.point;
      if (const double span = span_of(points); span > widest) {
        widest = span;
        replaced = plane[place];
      }
      points[place] = entries_[plane[place]].point;
    }
    if (replaced < kMaxContacts) entries_[replaced] = entry;
  }

  Entry* entries_;
  std::uint32_t size_ = 0;
  std::uint32_t dropped_ = 0;
  std::uint32_t settled_ = 0;  ///< This many of the first entries are never replaced.
};

}  // namespace voxhood::detail
