#include "script/stage.hpp"

#include <lua.hpp>

#include "base/format.hpp"

namespace tripod::script {
namespace {

struct Handle {
  const HandleKind* kind;
  int index;
};

Fields fields_to_change(Stage& stage, const HandleKind& kind, const Value& handle) {
  const int index = index_of(handle, kind);
  Fields fields = kind.fields(stage, index);
  kind.mark_changed(stage, index);
  return fields;
}

}  // namespace

scene::Scene& Stage::scene() const {
  if (!current) fail("the scene can be used only by a scene script as it loads, and in update()");
  return *current;
}

scene::Scene& Stage::scene_to_build() const {
  if (!building) fail("only a scene script can do this, as it loads; update() can move, hide and edit what is there");
  return *current;
}

void define_handles(Stage& stage, const HandleKind& kind, std::vector<std::pair<std::string_view, Native>> methods) {
  State& state = stage.state;
  const State::Scope scope(state);
  methods.emplace_back("set", [&](const Arguments& given) {
    read_fields(given[2], fields_to_change(stage, kind, given[1]));
    return push(state, given[1]);
  });
  Table table(state);
  for (auto& [name, method] : methods) {
    state.push_native(formatted("{}:{}", kind.name, name), std::move(method));
    table.take(name);
  }

  state.push_metatable(kind.name);
  Table meta(state, Value::top(state));
  state.push_native(kind.name, [&, by_name = table.value().keep()](const Arguments& given) {
    push(state, by_name);
    if (!Value::top(state)[given[2].text()].is_nil()) return 1;
    return push_field(state, kind.fields(stage, index_of(given[1], kind)), given[2].text());
  });
  meta.take("__index");
  state.push_native(kind.name, [&](const Arguments& given) {
    set_field(fields_to_change(stage, kind, given[1]), given[2].text(), given[3]);
    return 0;
  });
  meta.take("__newindex");
}

// The metatable doubles as the list of the kind's handles.
int push_handle(Stage& stage, const HandleKind& kind, int index) {
  lua_State* lua = stage.state.lua();
  stage.state.push_metatable(kind.name);
  if (lua_rawgeti(lua, -1, index + 1) == LUA_TNIL) {
    lua_pop(lua, 1);
    stage.state.push_object(kind.name, Handle{&kind, index});
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, -3, index + 1);
  }
  lua_remove(lua, -2);
  return 1;
}

int index_of(const Value& handle, const HandleKind& kind) {
  const auto* held = handle.holds<Handle>();
  if (!held || held->kind != &kind) handle.reject(formatted("a {}", kind.name));
  return held->index;
}

}  // namespace tripod::script
