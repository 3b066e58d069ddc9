#include "script/fields.hpp"

#include <algorithm>
#include <cctype>

#include "script/suggest.hpp"

namespace tripod::script {
namespace {

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};

const Field& find(const Fields& fields, std::string_view name) {
  const auto found = std::ranges::find(fields, name, &Field::name);
  if (found != fields.end()) return *found;
  std::vector<std::string_view> names;
  for (const Field& field : fields) names.push_back(field.name);
  fail("{}", unknown_name("field", name, names));
}

}  // namespace

void set_field(const Fields& fields, std::string_view name, const Value& value) {
  const Field& field = find(fields, name);
  const auto [low, high] = field.range;
  const Overloaded store{[&](bool* place) { *place = value.boolean(); },
                         [&](float* place) { *place = static_cast<float>(value.number(low, high)); },
                         [&](double* place) { *place = value.number(low, high); },
                         [&](std::string* place) { *place = value.text(); },
                         [&](glm::dvec3* place) { *place = value.vector(); },
                         [&](glm::vec3* place) { *place = value.color(); },
                         [&](glm::vec4* place) { *place = value.color(); },
                         [&](const Setter& set) { set(value); }};
  with_context(name, [&] { std::visit(store, field.place); });
}

int push_field(State& state, const Fields& fields, std::string_view name) {
  const Field& field = find(fields, name);
  const Overloaded load{[&](const Setter&) { return field.get ? field.get() : (fail("{} can only be set", name), 0); },
                        [&](glm::vec4* c) { return push_list(state, std::array<double, 4>{c->r, c->g, c->b, c->a}); },
                        [&](glm::vec3* color) { return push(state, glm::dvec3(*color)); },
                        [&](auto* place) { return push(state, *place); }};
  return std::visit(load, field.place);
}

void read_fields(const Value& table, const Fields& fields) {
  if (!table.is_nil()) table.each_field([&](std::string_view name, Value value) { set_field(fields, name, value); });
}

void check_names(const Value& table, const Fields& fields) {
  table.each_field([&](std::string_view name, Value /*value*/) { find(fields, name); });
}

void require_field(const Value& table, std::string_view name) {
  if (table[name].is_nil()) fail("the field \"{}\" is missing or nil", name);
}

std::string plain_name(const Value& value) {
  const std::string_view name = value.text();
  const auto plain = [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '-' || c == '.'; };
  if (name.empty() || name.size() > 64 || name[0] == '.' || name[0] == '-' || !std::ranges::all_of(name, plain))
    value.reject("a name of up to 64 letters, digits, _, - and .");
  return std::string(name);
}

}  // namespace tripod::script
