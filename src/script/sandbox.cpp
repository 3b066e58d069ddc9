#include "script/sandbox.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <lua.hpp>
#include <numbers>
#include <tuple>

#include "base/portable_math.hpp"
#include "script/value.hpp"

namespace tripod {
std::optional<std::string_view> script_source(std::string_view relative_path);
}

namespace tripod::script {
namespace {

/// Booleans, numbers, strings, then objects from the oldest. A long double holds any Lua number exactly.
using KeyOrder = std::tuple<int, long double, std::string_view>;

KeyOrder ranked(int rank, long double number) { return {rank, number, {}}; }

KeyOrder order_of(State& state, const Value& key) {
  lua_State* lua = state.lua();
  const int index = key.index();
  if (key.is_boolean()) return ranked(0, key.boolean());
  if (lua_isinteger(lua, index)) return ranked(1, lua_tointeger(lua, index));
  if (key.is_number()) return ranked(1, lua_tonumber(lua, index));
  if (key.is_text()) return {2, 0, key.text()};
  if (const Object* object = key.object()) return ranked(3, object->serial);
  if (lua_isthread(lua, index) || lua_iscfunction(lua, index))
    fail("a table whose keys are coroutines or built-in functions has no stable order: keep those as values");
  return ranked(3, State::serial_of(lua_topointer(lua, index)));
}

int sorted_keys(State& state, const Value& table) {
  if (!table.is_table()) table.reject("a table");
  lua_State* lua = state.lua();
  Table found(state);
  const Value key(state, lua_gettop(lua) + 1);
  std::vector<std::pair<KeyOrder, lua_Integer>> order;
  for (lua_pushnil(lua); lua_next(lua, table.index()); lua_settop(lua, key.index())) {
    order.emplace_back(order_of(state, key), order.size() + 1);
    key.push();
    lua_rawseti(lua, found.value().index(), order.back().second);
  }
  std::ranges::sort(order);
  state.spend(order.size() * 16);
  lua_createtable(lua, static_cast<int>(order.size()), 0);
  for (lua_Integer position = 0; const auto& entry : order) {
    lua_rawgeti(lua, found.value().index(), entry.second);
    lua_rawseti(lua, -2, ++position);
  }
  return 1;
}

double arcsine(double x) { return portable::atan2(x, std::sqrt((1 - x) * (1 + x))); }
double arccosine(double x) { return std::abs(x) <= 1 ? portable::acos(x) : NAN; }

/// Whole powers are products, so that 10 to the 2 is exactly 100.
double power(double x, double y) {
  if (y != std::floor(y) || std::abs(y) > 0x1p53) return portable::pow(x, y);
  double product = 1;
  for (auto bits = static_cast<std::uint64_t>(std::abs(y)); bits > 0; bits >>= 1, x *= x)
    if (bits & 1) product *= x;
  return y < 0 ? 1 / product : product;
}

double logarithm(double x, double base) {
  const double result = portable::log2(x) / portable::log2(base);
  return power(base, std::round(result)) == x ? std::round(result) : result;
}

// These hold nothing with a destructor, so they may raise Lua's errors directly.
template <double (*function)(double)>
int unary(lua_State* lua) {
  lua_pushnumber(lua, function(luaL_checknumber(lua, 1)));
  return 1;
}

template <double (*function)(double, double), double second_by_default>
int binary(lua_State* lua) {
  lua_pushnumber(lua, function(luaL_checknumber(lua, 1), luaL_optnumber(lua, 2, second_by_default)));
  return 1;
}

constexpr auto portable_functions = std::to_array<luaL_Reg>({{"sin", unary<portable::sin>},
                                                             {"cos", unary<portable::cos>},
                                                             {"tan", unary<portable::tan>},
                                                             {"asin", unary<arcsine>},
                                                             {"acos", unary<arccosine>},
                                                             {"exp", unary<portable::exp>},
                                                             {"atan", binary<portable::atan2, 1.0>},
                                                             {"pow", binary<power, 1.0>},
                                                             {"log", binary<logarithm, std::numbers::e>},
                                                             {nullptr, nullptr}});

}  // namespace

void install_sandbox(State& state) {
  const State::Scope scope(state);
  lua_getglobal(state.lua(), "math");
  luaL_setfuncs(state.lua(), portable_functions.data(), 0);

  state.compile(*script_source("sandbox.lua"), "=sandbox");
  state.push_native("pairs", [&](const Arguments& given) { return sorted_keys(state, given[1]); });
  state.push_native("", [&](const Arguments& given) {
    state.spend(static_cast<std::uint64_t>(given[1].number(0, 0x1p53)));
    return 0;
  });
  state.push_native("print", [](const Arguments& given) {
    const std::string_view line = given[1].text();
    std::fwrite(line.data(), 1, line.size(), stderr);
    return 0;
  });
  state.call(3);
}

}  // namespace tripod::script
