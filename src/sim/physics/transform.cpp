#include "sim/physics/transform.hpp"

#include <glm/gtc/type_ptr.hpp>

#include "base/portable_math.hpp"

namespace tripod::sim::physics {

glm::dmat4 to_glm(const btTransform& transform) {
  glm::dmat4 matrix;
  transform.getOpenGLMatrix(glm::value_ptr(matrix));
  return matrix;
}

btTransform rigid_part(const glm::dmat4& matrix) {
  glm::dmat3 axes(matrix);
  if (glm::determinant(axes) < 0) axes[0] = -axes[0];
  for (int axis = 0; axis < 3; ++axis)
    if (axes[axis] == glm::dvec3(0)) axes[axis] = glm::cross(axes[(axis + 1) % 3], axes[(axis + 2) % 3]);
  btTransform rigid(btMatrix3x3::getIdentity(), to_bullet(glm::dvec3(matrix[3])));
  const glm::dvec3 across = glm::cross(axes[0], axes[1]);
  if (glm::length(across) == 0) return rigid;
  const glm::dvec3 x = glm::normalize(axes[0]), z = glm::normalize(across), y = glm::cross(z, x);
  rigid.getBasis().setValue(x.x, y.x, z.x, x.y, y.y, z.y, x.z, y.z, z.z);
  return rigid;
}

bool alike(const glm::dmat4& a, const glm::dmat4& b) {
  for (int column = 0; column < 4; ++column) {
    const double room = 1e-7 + 1e-12 * glm::length(a[column]);
    if (glm::any(glm::greaterThan(glm::abs(a[column] - b[column]), glm::dvec4(room)))) return false;
  }
  return true;
}

btTransform advanced(const btTransform& pose, const btVector3& velocity, const btVector3& spin, double seconds) {
  btTransform moved(pose.getBasis(), pose.getOrigin() + velocity * seconds);
  const double rate = spin.length();
  if (rate == 0) return moved;
  const double half = rate * seconds / 2;
  const btVector3 axis = spin * (portable::sin(half) / rate);
  moved.setRotation(
      (btQuaternion(axis.x(), axis.y(), axis.z(), portable::cos(half)) * pose.getRotation()).normalized());
  return moved;
}

btVector3 spin_between(const btTransform& from, const btTransform& to, double seconds) {
  btQuaternion turn = to.getRotation() * from.getRotation().inverse();
  if (turn.w() < 0) turn = -turn;
  const btVector3 axis(turn.x(), turn.y(), turn.z());
  const double sine = axis.length();
  return sine == 0 ? axis : axis * (2 * portable::atan2(sine, turn.w()) / (sine * seconds));
}

}  // namespace tripod::sim::physics
