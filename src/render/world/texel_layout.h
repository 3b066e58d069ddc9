// Where a level's texels lie. A 4x4 block fills a cache line and a 32x32 block a page, so a footprint touches few of
// either, whichever way it runs. A texel is at column_offset() + row_offset().
//
// A data texel is RGBA8. A colour texel holds the square roots of linear red, green and blue in ten bits each: that
// keeps every sRGB code apart, and decodes with one multiplication.
#pragma once

#include "render/kernel/shared.h"

SHARED_BEGIN

SHARED_FUNCTION int blocks_across(int texels) { return (texels + 31) >> 5; }
SHARED_FUNCTION int column_offset(int x) { return (x & 3) | (x & 28) << 2 | (x & ~31) << 5; }
SHARED_FUNCTION int row_offset(int y, int width) {
  return ((y & 3) << 2 | (y & 28) << 5) + ((y & ~31) << 5) * blocks_across(width);
}

SHARED_END
