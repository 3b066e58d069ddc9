#include "image/ktx2/etc1s_slice.hpp"

namespace tripod::image::ktx2 {
namespace {

enum class Prediction { left, above, above_left, step };

constexpr std::uint32_t shortest_run = 3;

[[noreturn]] void fail_damaged() { fail("KTX2: the ETC1S data is damaged"); }

// A number in groups of `width` bits from the lowest, each followed by a bit that says whether more come.
std::uint64_t read_varying(BitReader& bits, unsigned width) {
  std::uint64_t value = 0;
  for (unsigned shift = 0; shift < 32; shift += width) {
    value |= std::uint64_t{bits.take(width)} << shift;
    if (bits.take(1) == 0) return value;
  }
  fail_damaged();
}

}  // namespace

SliceCodes::SliceCodes(BitReader bits, std::uint32_t endpoints, std::uint32_t selectors)
    : predictions(bits),
      endpoint_steps(bits),
      selector_symbols(bits),
      selector_runs(bits),
      history_size(bits.take(13)),
      endpoint_count(endpoints),
      selector_count(selectors) {}

SliceReader::SliceReader(const SliceCodes& codes, Bytes slice, std::size_t columns)
    : codes_(codes),
      bits_(slice),
      row_(columns),
      row_above_(columns),
      group_predictions_((columns + 1) / 2),
      history_(codes.history_size),
      history_turn_(history_.size() / 2) {}

std::span<const BlockIndices> SliceReader::next_row() {
  std::swap(row_, row_above_);
  for (std::size_t column = 0; column < row_.size(); ++column) {
    if (rows_read_ % 2 == 0 && column % 2 == 0) group_predictions_[column / 2] = next_predictions();
    endpoint_ = next_endpoint(column);
    row_[column] = {.endpoint = endpoint_, .selector = next_selector()};
    if (endpoint_ >= codes_.endpoint_count || row_[column].selector >= codes_.selector_count) fail_damaged();
  }
  ++rows_read_;
  return row_;
}

std::uint32_t SliceReader::next_predictions() {
  constexpr std::uint32_t repeat = 256;
  if (prediction_run_ == 0) {
    const std::uint32_t symbol = codes_.predictions.decode(bits_);
    if (symbol != repeat) return predictions_ = symbol;
    prediction_run_ = shortest_run + read_varying(bits_, 4);
  }
  --prediction_run_;
  return predictions_;
}

std::uint32_t SliceReader::next_endpoint(std::size_t column) {
  const std::size_t corner = rows_read_ % 2 * 2 + column % 2;
  switch (static_cast<Prediction>((group_predictions_[column / 2] >> (2 * corner)) & 3)) {
    case Prediction::left:
      if (column > 0) return endpoint_;
      break;
    case Prediction::above:
      if (rows_read_ > 0) return row_above_[column].endpoint;
      break;
    case Prediction::above_left:
      if (column > 0 && rows_read_ > 0) return row_above_[column - 1].endpoint;
      break;
    case Prediction::step: {
      const std::uint32_t sum = endpoint_ + codes_.endpoint_steps.decode(bits_);
      return sum < codes_.endpoint_count ? sum : sum - codes_.endpoint_count;
    }
  }
  fail_damaged();
}

// A symbol is an index into the codebook, or past that a place in the history, or past that a run of the first place.
std::uint32_t SliceReader::next_selector() {
  std::size_t place = 0;
  if (selector_run_ > 0) {
    --selector_run_;
  } else if (const std::uint32_t symbol = codes_.selector_symbols.decode(bits_); symbol < codes_.selector_count) {
    if (history_.empty()) return symbol;
    history_[history_turn_] = symbol;
    if (++history_turn_ == history_.size()) history_turn_ = history_.size() / 2;
    return symbol;
  } else if (symbol == codes_.selector_count + history_.size()) {
    constexpr std::uint32_t long_run = 63;
    const std::uint32_t length = codes_.selector_runs.decode(bits_);
    selector_run_ = shortest_run - 1 + (length == long_run ? read_varying(bits_, 7) : length);
  } else {
    place = symbol - codes_.selector_count;
  }
  if (place >= history_.size()) fail_damaged();
  std::swap(history_[place], history_[place / 2]);
  return history_[place / 2];
}

}  // namespace tripod::image::ktx2
