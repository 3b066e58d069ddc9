// The software device's route for small triangles. A loop takes as long for one lane as for all, so the samples of a
// few triangles are shared out, one to a lane. With SCATTERED, triangles first wait until they fill the lanes too.
#include "render/kernel/lanes.glsl"

/// Atomics are dear on a CPU.
bool is_small(ivec2 size) { return max(size.x, size.y) <= 4; }

/// Bit 16 y + 4 x + s is for sample s of the pixel (x, y) from the low corner.
uvec2 covered_samples(SmallTriangle t) {
  Edges edges = small_edges_from(t.record, t.low);
  ivec3 at[SAMPLES], right = 8 * edges.dx, down = 8 * edges.dy, row_start = edges.at_origin;
  FOR_EACH_SAMPLE(s) at[s] = edges.dx * sample_offset(s).x + edges.dy * sample_offset(s).y;
  uint in_row = (SAMPLES > 1 ? 0xffffu : 0x1111u) >> 4 * (3 - t.high.x + t.low.x);
  uvec2 covered = uvec2(0);
  int y = 0;
  do {
    uint missed = 0;
    ivec3 corner = row_start;
    [[unroll]] for (int x = 0; x < 4; ++x, corner += right) FOR_EACH_SAMPLE(s) {
      ivec3 e = corner + at[s];
      missed |= uint(e.x | e.y | e.z) >> 31 << 4 * x + s;
    }
    uint row = (~missed & in_row) << 16 * (y & 1);
    covered |= y < 2 ? uvec2(row, 0) : uvec2(0, row);
    row_start += down;
  } while (++y <= t.high.y - t.low.y);
  return covered;
}

/// The place of the set bit that has `n` below it.
int nth_bit(uint word, int n) {
  // How many are set in each run of 1, 2, 4, 8 and 16 bits.
  uint counts[5];
  counts[0] = word;
  counts[1] = word - (word >> 1 & 0x55555555);
  counts[2] = (counts[1] & 0x33333333) + (counts[1] >> 2 & 0x33333333);
  counts[3] = counts[2] + (counts[2] >> 4) & 0x0f0f0f0f;
  counts[4] = counts[3] + (counts[3] >> 8) & 0x00ff00ff;
  int place = 0;
  [[unroll]] for (int level = 4; level >= 0; --level) {
    int lower = int(counts[level] >> place & (1u << (1 << level)) - 1);
    place += n >= lower ? 1 << level : 0;
    n -= n >= lower ? lower : 0;
  }
  return place;
}

/// Also fetches the first lane's tile into the cache. Its lines then miss all at once, instead of one atomic at a time.
void flag_tile(ivec2 pixel) {
  uint first = subgroupBroadcastFirst(small_key_index(pixel & ~7, 0)), any_bits = 0;
  [[unroll]] for (uint line = 0; line < tile_size * SAMPLES; ++line) any_bits |= Uints(P.small_keys).at[2 * first + 16 * line];
  P.tiles.at[small_flag_index(pixel)] = 1 | any_bits;
}

void write_sample(Record r, ivec2 pixel, int s, bool present) {
  uint64_t key = key_at(r, pixel, s);
  uint index = small_key_index(pixel, s), held_depth, flag;
  GATHER(uint, flag, i, small_flag_index(pixel), P.last_tile_word, P.tiles.at[i])
  if (flag == 0) flag_tile(pixel);
  GATHER(uint, held_depth, i, 2 * index + 1, 2 * P.last_small_key + 1, Uints(P.small_keys).at[i])
  if (present && unpackUint2x32(key).y >= held_depth) atomicMax(P.small_keys.at[index], key);
}

void draw_together(SmallTriangle t) {
  uvec2 covered = uvec2(0);
  if (t.present) covered = covered_samples(t);
  ivec2 counts = bitCount(covered);
  uint total, before = sum_before(uint(counts.x + counts.y), total), first = 0;
  uint view = view_index;  // The cluster under way may have more triangles.
  if (total > 0) do {
    uint item = min(first + LANE, total - 1), source = lane_of_item(item, before);
#define ITS(value) subgroupShuffle(value, source)
    int n = int(item - ITS(before)), in_lower = ITS(counts.x);
    uvec2 words = ITS(covered);
    int bit = nth_bit(n < in_lower ? words.x : words.y, n < in_lower ? n : n - in_lower) + (n < in_lower ? 0 : 32);
    Record r = Record(ivec3(0), ivec3(0), ITS(t.record.plane), ITS(t.record.range), ITS(t.record.id));
    SELECT_VIEW(ITS(t.view));
    write_sample(r, ITS(t.low) + (ivec2(bit >> 2, bit >> 4) & 3), bit & 3, first + LANE < total);
  } while ((first += GROUP_SIZE) < total);
  SELECT_VIEW(view);
}

#ifdef SCATTERED
SmallTriangle waiting;  // In the first lanes.
uint waiting_count = 0;

void draw_waiting() {
  waiting.present = LANE < waiting_count;
  draw_together(waiting);
  waiting_count = 0;
}

void draw_or_hold(SmallTriangle t) {
  uint count, before = sum_before(uint(t.present), count);
  if (waiting_count + count > GROUP_SIZE) draw_waiting();
  uint source = lane_of_item(LANE - waiting_count, before);
#define JOIN(field) { t.field = subgroupShuffle(t.field, source); waiting.field = LANE >= waiting_count ? t.field : waiting.field; }
  JOIN(record.x) JOIN(record.y) JOIN(record.plane) JOIN(record.range) JOIN(record.id) JOIN(low) JOIN(high) JOIN(view)
  waiting_count += count;
}
#else
void draw_waiting() {}
void draw_or_hold(SmallTriangle t) { draw_together(t); }
#endif
