#pragma once

#include <cmath>
#include <variant>

#include "script/value.hpp"

namespace tripod::script {

using Setter = std::function<void(Value)>;

struct Range {
  double low = -INFINITY;
  double high = INFINITY;
};
inline constexpr Range unit{0, 1};
inline constexpr Range non_negative{.low = 0};

/// One field of a table that scripts write, and where it goes. Vectors of floats are colours.
struct Field {
  std::string_view name;
  std::variant<bool*, float*, double*, std::string*, glm::dvec3*, glm::vec3*, glm::vec4*, Setter> place;
  Range range;
  std::function<int()> get;  ///< Pushes the value of a field that has a Setter.
};

using Fields = std::vector<Field>;

/// Sets an enumeration from its name.
template <class Enum>
Setter one_of(std::span<const std::string_view> names, Enum& place) {
  return [names, &place](Value value) { place = static_cast<Enum>(value.choice(names)); };
}

/// For a field that is read some other way.
inline void read_elsewhere(Value /*value*/) {}

/// Stores each field of the table, which may be nil. A name that is not in `fields` is an error with a suggestion.
void read_fields(const Value& table, const Fields& fields);
/// Checks the names alone.
void check_names(const Value& table, const Fields& fields);
void set_field(const Fields& fields, std::string_view name, const Value& value);
int push_field(State& state, const Fields& fields, std::string_view name);

/// Throws unless the table has the field.
void require_field(const Value& table, std::string_view name);

/// Text that may become part of a file's name or a column's.
std::string plain_name(const Value& value);

}  // namespace tripod::script
