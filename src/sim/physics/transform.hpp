#pragma once

#include <LinearMath/btTransform.h>

#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>

// Between the scene's vectors and matrices, and Bullet's.
namespace tripod::sim::physics {

inline btVector3 to_bullet(const glm::dvec3& v) { return {v.x, v.y, v.z}; }
inline btQuaternion to_bullet(const glm::dquat& q) { return {q.x, q.y, q.z, q.w}; }
inline glm::dvec3 to_glm(const btVector3& v) { return {v.x(), v.y(), v.z()}; }
glm::dmat4 to_glm(const btTransform& transform);

inline glm::dvec3 point_in(const glm::dmat4& frame, const glm::dvec3& point) { return frame * glm::dvec4(point, 1); }

/// The position and the rotation of a transform that may also scale, mirror or shear.
btTransform rigid_part(const glm::dmat4& matrix);

/// Whether two transforms differ by no more than the rounding of a few products.
bool alike(const glm::dmat4& a, const glm::dmat4& b);

/// The pose after moving at these velocities. Bullet's own version calls the C library's sine.
btTransform advanced(const btTransform& pose, const btVector3& velocity, const btVector3& spin, double seconds);
/// The angular velocity that turns one pose into the other.
btVector3 spin_between(const btTransform& from, const btTransform& to, double seconds);

}  // namespace tripod::sim::physics
