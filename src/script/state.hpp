#pragma once

#include <any>
#include <deque>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "script/runtime.hpp"
#include "tripod/error.hpp"

struct lua_State;
struct lua_Debug;

namespace tripod::script {

class State;
class Value;

/// The arguments of a native function, counted from 1. Those not given are nil.
class Arguments {
 public:
  Arguments(State& state, int count) : state_(&state), count_(count) {}
  Value operator[](int position) const;
  int count() const { return count_; }

 private:
  State* state_;
  int count_;
};

/// Returns how many results it pushed, and reports a failure by throwing.
using Native = std::function<int(const Arguments&)>;

/// A Lua value kept for as long as the state lives.
struct Reference {
  int key = 0;
  explicit operator bool() const { return key > 0; }
};

/// What every userdata holds.
struct Object {
  std::any value;
  std::uint64_t serial = 0;
  std::size_t bytes = 0;  ///< Held outside Lua, and counted against the memory limit.
};

/// A line of Lua that is running.
struct Location {
  std::string_view chunk;  ///< As it was loaded: "@" and a file's name, or "=" and a label.
  int line = 0;
};

/// A Lua state under limits, and the only place where control passes between Lua and C++.
///
/// Lua reports errors by longjmp, which would skip destructors. So C++ uses only calls that cannot raise: raw table
/// access, call(), and allocation, which is refused only while Lua code runs. An exception becomes a Lua error once
/// the native function's frames are gone.
class State {
 public:
  explicit State(const Options& options);
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State();

  /// The coroutine that is running.
  lua_State* lua() const { return running_; }

  /// Calls the function that lies under its arguments on the stack, and leaves one result.
  Value call(int arguments);
  /// Pushes a function compiled from text.
  void compile(std::string_view text, const std::string& chunk);

  /// Pushes a function. `name` goes before its error messages.
  void push_native(std::string name, Native native);
  /// Sets a global such as "renderer.captureView.list", making the tables on its way.
  void define(std::string_view path, Native native);
  /// Pushes a userdata of the given kind, which names its metatable.
  void push_object(const char* kind, std::any value, std::size_t bytes = 0);
  /// Pushes a kind's metatable, which scripts cannot reach.
  void push_metatable(const char* kind);

  /// Counts native work as so many instructions.
  void spend(std::uint64_t instructions) { instructions_ += instructions; }
  /// Counts memory that a script made C++ hold, or throws if that passes the limit.
  void reserve(std::size_t bytes);
  /// Grows with the order in which tables and Lua functions were made.
  static std::uint64_t serial_of(const void* table_or_function);

  /// The lines on the call stack that come from files, innermost first.
  std::vector<Location> callers() const;

  /// Restores the stack's height at the end of a scope.
  class Scope {
   public:
    explicit Scope(State& state);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    lua_State* lua_;
    int top_;
  };

 private:
  struct Binding {
    std::string name;
    Native native;
  };

  static void* allocate(void* state, void* block, std::size_t old_size, std::size_t size);
  static void on_instructions(lua_State* lua, lua_Debug* event);
  static int on_native(lua_State* lua);
  static int on_collect(lua_State* lua);

  int run(const Binding& binding);
  bool must_stop();
  std::string where() const;
  [[noreturn]] void out_of_memory() const;

  const Options& options_;
  std::deque<Binding> bindings_;
  std::uint64_t bytes_ = 0;
  std::uint64_t allocations_ = 0;
  std::uint64_t instructions_ = 0;
  std::optional<Error> stop_;  ///< Why the current call must end, whatever catches the error.
  bool in_lua_ = false;
  int depth_ = 0;
  lua_State* main_ = nullptr;
  lua_State* running_ = nullptr;
};

/// Chunks of shipped files begin with this.
inline constexpr std::string_view shipped_chunk = "@@builtin::";

}  // namespace tripod::script
