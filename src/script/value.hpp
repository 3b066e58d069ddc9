#pragma once

#include <concepts>
#include <glm/gtc/quaternion.hpp>
#include <span>

#include "base/error.hpp"
#include "script/state.hpp"

namespace tripod::script {

/// A place on the running coroutine's stack. Reading never runs Lua code, and throws if the value is of another kind.
class Value {
 public:
  /// With no index, nil.
  explicit Value(State& state, int index = 0) : state_(&state), index_(index) {}
  static Value top(State& state);

  bool is_nil() const;
  bool is_boolean() const;
  bool is_number() const;
  bool is_text() const;
  bool is_table() const;
  bool is_function() const;

  bool boolean() const;
  /// Finite, even as a float.
  double number() const;
  double number(double low, double high) const;
  double positive() const;
  int integer(int low, int high) const;
  /// Valid while Lua holds the string.
  std::string_view text() const;
  /// The position of the text among `names`.
  std::size_t choice(std::span<const std::string_view> names) const;

  /// A number, a list of numbers or a list of such lists, flattened.
  std::vector<double> numbers() const;
  std::vector<double> numbers(std::size_t count) const;
  glm::dvec3 vector() const;
  /// A vector, or one number for all three axes.
  glm::dvec3 extent() const;
  /// Linear {r, g, b} or {r, g, b, a}, a grey level, or sRGB "#RRGGBB" or "#RRGGBBAA".
  glm::vec4 color() const;

  /// The native object, if this is one that holds a T.
  template <class T>
  const T* holds() const {
    const Object* found = object();
    return found ? std::any_cast<T>(&found->value) : nullptr;
  }
  const Object* object() const;

  /// Pushes the table's field.
  Value operator[](std::string_view key) const;
  /// The table must be a list, without names or gaps.
  void each_item(const std::function<void(Value)>& visit) const;
  /// The table's keys must be names.
  void each_field(const std::function<void(std::string_view, Value)>& visit) const;

  /// Pushes a copy.
  void push() const;
  Reference keep() const;
  Reference keep_function() const;

  /// Throws "expected `wanted`, got" and what this is.
  [[noreturn]] void reject(std::string_view wanted) const;
  int index() const { return index_; }

 private:
  int type() const;

  State* state_;
  int index_;
};

// Each pushes one value and returns 1, as a native function would.
int push(State& state, std::string_view text);
int push(State& state, double number);
int push(State& state, const glm::dvec3& vector);
int push(State& state, Reference reference);
int push(State& state, const Value& value);
int push_boolean(State& state, bool value);
int push_integer(State& state, std::int64_t value);
int push_list(State& state, std::span<const double> numbers);
template <std::integral Integer>
int push(State& state, Integer value) {
  return std::same_as<Integer, bool> ? push_boolean(state, value) : push_integer(state, value);
}

/// Fills a table on the stack.
class Table {
 public:
  /// Pushes a new one.
  explicit Table(State& state);
  Table(State& state, const Value& existing) : state_(&state), index_(existing.index()) {}

  /// These two take the value from the top of the stack.
  void take(std::string_view key);
  void take_item();
  template <class T>
  Table& set(std::string_view key, const T& value) {
    push(*state_, value);
    take(key);
    return *this;
  }
  Value value() const { return Value(*state_, index_); }

 private:
  State* state_;
  int index_;
};

/// Throws if a list of `what` that already has `size` entries may not grow.
void check_room(std::size_t size, std::string_view what);

}  // namespace tripod::script
