// The last pass of the direct profile: stores the finished picture, and the panel over it, to the swapchain's image.
// The host defines FROM_CANVAS: whether the picture is a painter's image, instead of the scene renderer's buffer.
// It also defines GROUP_SIZE, and GROUP_PIXELS: how much of one row each group stores.
#extension GL_EXT_buffer_reference : require

layout(local_size_x = GROUP_SIZE) in;

layout(binding = 0) uniform writeonly image2D screen;
#if FROM_CANVAS
layout(binding = 1, rgba8) uniform readonly image2D canvas;
#endif

layout(buffer_reference, buffer_reference_align = 4) readonly buffer Pixels { uint at[]; };
layout(push_constant) uniform Push {
  Pixels picture;
  Pixels panel;
  uvec2 size;
  uvec2 panel_size;
};

vec4 picture_at(uvec2 pixel) {
#if FROM_CANVAS
  return imageLoad(canvas, ivec2(pixel));
#else
  return unpackUnorm4x8(picture.at[pixel.y * size.x + pixel.x]);
#endif
}

void main() {
  uint y = gl_WorkGroupID.y, first = gl_WorkGroupID.x * GROUP_PIXELS, end = min(first + GROUP_PIXELS, size.x);
  uint panel_end = y < panel_size.y ? min(panel_size.x, end) : 0;
  uint x = first + gl_LocalInvocationIndex;
  for (; x < panel_end; x += GROUP_SIZE) imageStore(screen, ivec2(x, y), unpackUnorm4x8(panel.at[y * panel_size.x + x]));
  for (; x < end; x += GROUP_SIZE) imageStore(screen, ivec2(x, y), vec4(picture_at(uvec2(x, y)).rgb, 1.0));
}
