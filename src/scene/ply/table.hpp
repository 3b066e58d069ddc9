#pragma once

#include <span>

#include "scene/ply/header.hpp"

namespace tripod::scene::ply {

/// The rows of one element, found and known to be all there. Any thread may read any of them.
class Table {
 public:
  /// `element` is one of the header's, and has properties. Both must outlive the table.
  Table(const Header& header, const Element& element);

  /// Gives a value for each property; a list's is its length.
  void read(std::size_t row, std::span<float> values) const;

 private:
  void find_lines();
  void find_binary_rows();
  std::size_t skip_binary_row(const Element& element, std::size_t at, std::span<float> values = {}) const;
  double binary_value(Type type, std::size_t at) const;
  void read_text(std::string_view line, std::span<float> values) const;

  const Header& header_;
  const Element& element_;
  std::string_view body_;
  std::size_t first_ = 0;
  std::size_t row_size_ = 0;
  std::vector<std::size_t> starts_;  ///< Of each row, if their sizes can differ.
  bool native_floats_ = false;
};

}  // namespace tripod::scene::ply
