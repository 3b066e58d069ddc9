#pragma once

#include "image/ktx2/huffman.hpp"

namespace tripod::image::ktx2 {

/// What all the slices of a file are coded with. The members are in the order of the stream.
struct SliceCodes {
  SliceCodes(BitReader bits, std::uint32_t endpoints, std::uint32_t selectors);

  Huffman predictions, endpoint_steps, selector_symbols, selector_runs;
  std::uint32_t history_size, endpoint_count, selector_count;
};

struct BlockIndices {
  std::uint32_t endpoint, selector;
};

/// Reads a slice, which is the colour or the alpha of one image, as indices that lie within the codebooks.
class SliceReader {
 public:
  /// `codes` and `slice` must outlive the reader.
  SliceReader(const SliceCodes& codes, Bytes slice, std::size_t columns);

  /// Valid until the next call.
  std::span<const BlockIndices> next_row();

 private:
  std::uint32_t next_predictions();
  std::uint32_t next_endpoint(std::size_t column);
  std::uint32_t next_selector();

  const SliceCodes& codes_;
  BitReader bits_;
  std::size_t rows_read_ = 0;
  std::vector<BlockIndices> row_, row_above_;
  std::uint32_t endpoint_ = 0;

  // A symbol says how each block of a 2x2 group finds its endpoint, in two bits each.
  std::vector<std::uint32_t> group_predictions_;
  std::uint32_t predictions_ = 0;
  std::uint64_t prediction_run_ = 0;

  // Recent selectors. New ones take turns in the back half, and each use moves one halfway to the front.
  std::vector<std::uint32_t> history_;
  std::size_t history_turn_;
  std::uint64_t selector_run_ = 0;
};

}  // namespace tripod::image::ktx2
