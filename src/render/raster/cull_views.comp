// Lists each cluster with each of the views that it may touch.
#include "render/kernel/kernel.glsl"
#include "render/raster/raster.h"

PARAMETERS(RasterParameters)

#include "render/raster/allocate.glsl"
#include "render/raster/view_test.glsl"

void cull(uint cluster, uint first_view) {
  ClusterBox box = P.boxes.at[cluster];
  uint seen = 0, inside = 0, i = 0;
  do {
    uint result = test_box(box, P.views.at[first_view + i], P.camera.half_size.x);
    seen |= uint(result != box_hidden) << i;
    inside |= uint(result == box_inside) << i;
  } while (++i < min(views_at_once, P.view_count - first_view));

  uint slot = allocate(counter_clusters, bitCount(seen));
  if (seen != 0) do {
    uint view = findLSB(seen), entry = (inside >> view & 1) != 0 ? cluster | cluster_unclipped : cluster;
    if (slot < P.visible_capacity) P.visible_clusters.at[slot++] = packUint2x32(uvec2(entry, first_view + view));
    seen &= seen - 1;
  } while (seen != 0);
}

void main() {
  FOR_EACH_CLUSTER_AND_RUN(P.world.cluster_count, P.view_count, cull)
}
