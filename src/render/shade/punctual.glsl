/// KHR_lights_punctual's falloff with distance and angle. `position` is in the light's own frame of reference.
float light_falloff(Light light, vec3 position, out vec3 toward) {
  toward = -light.direction;
  float falloff = 1.0;
  if (light.directional == 0) {
    vec3 to_light = light.position - position;
    float distance_squared = max(dot(to_light, to_light), 1e-20);
    toward = to_light * inversesqrt(distance_squared);
    falloff = saturate(1.0 - square(distance_squared * light.inverse_range_squared)) / distance_squared *
              square(saturate(dot(light.direction, -toward) * light.cone_scale + light.cone_offset));
  }
  return falloff;
}
