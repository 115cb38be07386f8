// Reads the values after a PLY header, as text or in binary. The two classes have the same interface.
#pragma once

#include <cmath>

#include "io/bytes.hpp"
#include "io/encoding.hpp"
#include "io/ply_header.hpp"
#include "io/text.hpp"

namespace voxhood::detail::ply {

/// A record is one line, so that a missing value cannot shift the later ones.
class TextValues {
 public:
  TextValues(std::string_view file, const Header& header)
      : lines_(without_padding(file).substr(std::min(header.bytes, without_padding(file).size())),
               header.lines) {}

  [[nodiscard]] std::size_t bytes_left() const { return lines_.rest().size(); }
  [[noreturn]] void refuse(const std::string& cause) const { refuse_line(lines_.number(), cause); }

  void start_record() {
    if (!find_line()) refuse("it is truncated: the header claims more lines");
  }

  double take(Type /*type*/) { return decimals_.any(next_word(), lines_.number()); }

  /// NaN for a word that is no number, where that is no reason to refuse the file.
  double take_leniently(Type /*type*/) { return number_in(next_word()).value_or(NAN); }

  void skip(Type /*type*/) { next_word(); }

  std::size_t skip_rest_of_record() {
    std::size_t count = 0;
    while (!take_word(line_).empty()) ++count;
    return count;
  }

  void end_file() {
    if (find_line()) refuse("there are more lines than the header claims");
  }

 private:
  bool find_line() {
    while (!lines_.is_done()) {
      std::string_view ahead = line_ = lines_.take();
      if (const std::string_view word = take_word(ahead); !word.empty() && word != "comment") return true;
    }
    return false;
  }

  std::string_view next_word() {
    const std::string_view word = take_word(line_);
    if (word.empty()) refuse("expected another value before the end of the line");
    return word;
  }

  Lines lines_;
  std::string_view line_;
  Decimals decimals_;
};

class BinaryValues {
 public:
  BinaryValues(std::string_view file, const Header& header)
      : file_(file), next_(header.bytes), is_big_endian_(header.is_big_endian) {}

  [[nodiscard]] std::size_t bytes_left() const { return file_.size() - next_; }
  [[noreturn]] void refuse(const std::string& cause) const { refuse_offset(record_, cause); }

  void start_record() { record_ = next_; }

  double take(Type type) {
    const std::size_t offset = next_;
    skip(type);
    return scalar_at(file_, offset, type, is_big_endian_);
  }

  double take_leniently(Type type) { return take(type); }

  void skip(Type type) {
    if (bytes_left() < scalar_bytes(type)) refuse("it is truncated: the header claims more");
    next_ += scalar_bytes(type);
  }

  static std::size_t skip_rest_of_record() { return 0; }

  /// More than a line's end is a sign of a wrong count, or of a transfer as text.
  void end_file() const {
    const std::string_view rest = file_.substr(next_);
    if (!rest.empty() && rest != "\n" && rest != "\r\n" &&
        rest.find_first_not_of('\0') != std::string_view::npos) {
      refuse_offset(next_, "there are " + std::to_string(rest.size()) + " more bytes than the header claims");
    }
  }

 private:
  std::string_view file_;
  std::size_t next_;
  std::size_t record_ = 0;
  bool is_big_endian_;
};

}  // namespace voxhood::detail::ply
