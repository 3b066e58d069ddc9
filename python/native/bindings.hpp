#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include "tripod/image.hpp"

// The native half of the package, which tripod/_native.pyi describes. Reports cross as JSON, and pixels as arrays.
namespace tripod::python {

namespace nb = nanobind;

using AnyArray = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;
using Array = nb::ndarray<nb::numpy>;

/// Borrows an array of height, width and perhaps channels.
ImageView view_of(const AnyArray& array);

/// An array over `data`, which it keeps alive. One channel makes no axis; `leading` axes come first.
Array array_of(std::shared_ptr<std::byte> data, const ImageShape& shape, std::vector<std::size_t> leading = {});

/// (pixels, metadata).
nb::tuple to_python(Image image);

/// Bytes that are not UTF-8, as in some file names, become U+FFFD.
nb::str text_of(std::string_view text);

void bind_images(nb::module_& module);
void bind_requests(nb::module_& module);
void bind_session(nb::module_& module);

}  // namespace tripod::python
