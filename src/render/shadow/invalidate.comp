// A thread per cluster and run of resident pages: flags the pages that a changed cluster was in, or now is in.
#include "render/kernel/kernel.glsl"
#include "render/shadow/shadow.h"

PARAMETERS(InvalidateParameters)

#include "render/raster/view_test.glsl"

void invalidate(uint cluster, uint index) {
  if (P.before.at[cluster].version == P.after.at[cluster].version) return;
  ClusterBox before = P.before.at[cluster], after = P.after.at[cluster];
  uint end = min(index + views_at_once, P.view_count);
  do {
    View view = P.views.at[index];
    bool was_in = test_box(before, view, 0.5 * page_size) != box_hidden;
    bool is_in = test_box(after, view, 0.5 * page_size) != box_hidden;
    if (was_in || is_in) P.stale.at[index] = 1;
  } while (++index < end);
}

void main() {
  FOR_EACH_CLUSTER_AND_RUN(P.cluster_count, P.view_count, invalidate)
}
