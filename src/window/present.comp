// The last pass of the direct profile: stores the finished picture, and the panel over it, to the swapchain's image.
// The host defines FROM_CANVAS: whether the picture is a painter's image, instead of the scene renderer's buffer.
#extension GL_EXT_buffer_reference : require

layout(local_size_x = 32, local_size_y = 8) in;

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
  uvec2 pixel = gl_GlobalInvocationID.xy;
  if (any(greaterThanEqual(pixel, size))) return;
  vec4 color = all(lessThan(pixel, panel_size)) ? unpackUnorm4x8(panel.at[pixel.y * panel_size.x + pixel.x])
                                                : picture_at(pixel);
  imageStore(screen, ivec2(pixel), vec4(color.rgb, 1.0));
}
