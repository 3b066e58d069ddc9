#include "script/value.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>
#include <lua.hpp>

#include "base/format.hpp"
#include "base/portable_math.hpp"
#include "script/suggest.hpp"

namespace tripod::script {
namespace {

std::optional<glm::vec4> hex_color(std::string_view text) {
  if (!text.starts_with('#') || (text.size() != 7 && text.size() != 9)) return std::nullopt;
  glm::vec4 color(1);
  for (int channel = 0; channel < static_cast<int>(text.size() / 2); ++channel) {
    const char* digits = text.data() + 1 + 2 * channel;
    unsigned level = 0;
    if (std::from_chars(digits, digits + 2, level, 16).ptr != digits + 2) return std::nullopt;
    color[channel] = static_cast<float>(channel < 3 ? portable::srgb_to_linear(level / 255.0) : level / 255.0);
  }
  return color;
}

}  // namespace

Value Value::top(State& state) { return Value(state, lua_gettop(state.lua())); }

int Value::type() const { return index_ == 0 ? LUA_TNIL : lua_type(state_->lua(), index_); }
bool Value::is_nil() const { return type() == LUA_TNIL; }
bool Value::is_boolean() const { return type() == LUA_TBOOLEAN; }
bool Value::is_number() const { return type() == LUA_TNUMBER; }
bool Value::is_text() const { return type() == LUA_TSTRING; }
bool Value::is_table() const { return type() == LUA_TTABLE; }
bool Value::is_function() const { return type() == LUA_TFUNCTION; }

void Value::reject(std::string_view wanted) const {
  if (is_number()) fail("expected {}, got {}", wanted, lua_tonumber(state_->lua(), index_));
  if (is_text()) fail("expected {}, got \"{}\"", wanted, text().substr(0, 40));
  if (is_nil()) fail("expected {}, got nil", wanted);
  const bool named = object() && luaL_getmetafield(state_->lua(), index_, "__name") == LUA_TSTRING;
  fail("expected {}, got a {}", wanted, named ? top(*state_).text() : lua_typename(state_->lua(), type()));
}

bool Value::boolean() const {
  if (!is_boolean()) reject("true or false");
  return lua_toboolean(state_->lua(), index_);
}

double Value::number() const {
  if (!is_number()) reject("a number");
  const double value = lua_tonumber(state_->lua(), index_);
  if (!(std::abs(value) <= std::numeric_limits<float>::max())) reject("a finite number");
  return value;
}

double Value::number(double low, double high) const {
  const double value = number();
  if (value >= low && value <= high) return value;
  reject(std::isinf(high) ? formatted("at least {}", low) : formatted("a number from {} to {}", low, high));
}

double Value::positive() const {
  if (static_cast<float>(number()) <= 0) reject("a number above 0");
  return number();
}

int Value::integer(int low, int high) const {
  const double value = number(low, high);
  if (value != std::floor(value)) reject("a whole number");
  return static_cast<int>(value);
}

std::string_view Value::text() const {
  if (!is_text()) reject("a string");
  std::size_t size = 0;
  const char* characters = lua_tolstring(state_->lua(), index_, &size);
  return {characters, size};
}

std::size_t Value::choice(std::span<const std::string_view> names) const {
  const auto found = std::ranges::find(names, text());
  if (found == names.end()) fail("{}", unknown_name("value", text(), names));
  return found - names.begin();
}

std::vector<double> Value::numbers() const {
  if (!is_table()) return {number()};
  std::vector<double> all;
  const auto add = [&](Value item) { all.push_back(item.number()); };
  each_item([&](Value item) {
    item.is_table() ? item.each_item(add) : add(item);
    // One inner list may appear any number of times.
    if (all.size() > limits::script_bytes / 16) fail("the list is too long");
  });
  return all;
}

std::vector<double> Value::numbers(std::size_t count) const {
  if (!is_table()) reject(formatted("a list of {} numbers", count));
  std::vector<double> all = numbers();
  if (all.size() != count) fail("expected {} numbers, got {}", count, all.size());
  return all;
}

glm::dvec3 Value::vector() const { return glm::make_vec3(numbers(3).data()); }
glm::dvec3 Value::extent() const { return is_number() ? glm::dvec3(number()) : vector(); }

glm::vec4 Value::color() const {
  if (is_number()) return {glm::vec3(static_cast<float>(number(0, INFINITY))), 1};
  if (is_table()) {
    const std::vector<double> c = numbers();
    if (c.size() != 3 && c.size() != 4) fail("expected 3 or 4 numbers, got {}", c.size());
    if (std::ranges::min(c) < 0) fail("a colour cannot be negative");
    return {c[0], c[1], c[2], c.size() == 4 ? c[3] : 1};
  }
  if (const auto hex = is_text() ? hex_color(text()) : std::nullopt) return *hex;
  reject("a colour such as {1, 0.5, 0} or \"#ff8000\"");
}

const Object* Value::object() const {
  return type() == LUA_TUSERDATA ? static_cast<const Object*>(lua_touserdata(state_->lua(), index_)) : nullptr;
}

Value Value::operator[](std::string_view key) const {
  if (!is_table()) reject("a table");
  script::push(*state_, key);
  lua_rawget(state_->lua(), index_);
  return top(*state_);
}

void Value::each_item(const std::function<void(Value)>& visit) const {
  if (!is_table()) reject("a list");
  lua_State* lua = state_->lua();
  const int base = lua_gettop(lua);
  lua_Integer count = 0;
  for (lua_pushnil(lua); lua_next(lua, index_); lua_pop(lua, 1)) {
    if (!lua_isinteger(lua, -2)) fail("expected a list, got a table with names");
    ++count;
  }
  state_->spend(count);
  for (lua_Integer position = 1; position <= count; ++position) {
    if (lua_rawgeti(lua, index_, position) == LUA_TNIL) fail("item {} of the list is nil", position);
    visit(Value(*state_, base + 1));
    lua_settop(lua, base);
  }
}

void Value::each_field(const std::function<void(std::string_view, Value)>& visit) const {
  if (!is_table()) reject("a table");
  lua_State* lua = state_->lua();
  const Value key(*state_, lua_gettop(lua) + 1);
  for (lua_pushnil(lua); lua_next(lua, index_); lua_settop(lua, key.index_)) {
    if (!key.is_text()) fail("expected only name = value fields, got a value without a name");
    visit(key.text(), Value(*state_, key.index_ + 1));
  }
}

void Value::push() const { index_ == 0 ? lua_pushnil(state_->lua()) : lua_pushvalue(state_->lua(), index_); }

Reference Value::keep() const {
  push();
  return {luaL_ref(state_->lua(), LUA_REGISTRYINDEX)};
}

Reference Value::keep_function() const {
  if (!is_function()) reject("a function");
  return keep();
}

int push(State& state, std::string_view text) {
  lua_pushlstring(state.lua(), text.data(), text.size());
  return 1;
}

int push(State& state, double number) {
  lua_pushnumber(state.lua(), number);
  return 1;
}

int push(State& state, const glm::dvec3& vector) { return push_list(state, std::array{vector.x, vector.y, vector.z}); }

int push(State& state, Reference reference) {
  reference ? void(lua_rawgeti(state.lua(), LUA_REGISTRYINDEX, reference.key)) : lua_pushnil(state.lua());
  return 1;
}

int push(State& /*state*/, const Value& value) {
  value.push();
  return 1;
}

int push_boolean(State& state, bool value) {
  lua_pushboolean(state.lua(), value);
  return 1;
}

int push_integer(State& state, std::int64_t value) {
  lua_pushinteger(state.lua(), value);
  return 1;
}

int push_list(State& state, std::span<const double> numbers) {
  lua_createtable(state.lua(), static_cast<int>(numbers.size()), 0);
  for (lua_Integer position = 0; const double number : numbers) {
    lua_pushnumber(state.lua(), number);
    lua_rawseti(state.lua(), -2, ++position);
  }
  return 1;
}

Table::Table(State& state) : state_(&state), index_(lua_gettop(state.lua()) + 1) { lua_newtable(state.lua()); }

void Table::take(std::string_view key) {
  push(*state_, key);
  lua_insert(state_->lua(), -2);
  lua_rawset(state_->lua(), index_);
}

void Table::take_item() {
  lua_rawseti(state_->lua(), index_, static_cast<lua_Integer>(lua_rawlen(state_->lua(), index_)) + 1);
}

void check_room(std::size_t size, std::string_view what) {
  if (size >= limits::script_declarations) fail("there may be at most {} {}", limits::script_declarations, what);
}

}  // namespace tripod::script
