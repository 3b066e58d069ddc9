#include "script/fixture.hpp"

namespace tripod::script {
namespace {

TEST_F(Script, NothingReachesTheMachine) {
  EXPECT_EQ(error_of(R"(assert(not (io or os or debug or package or dofile or loadfile or string.dump))
                        assert(not load("\27Lua") and load("return io")() == nil and load("return 2")() == 2))"),
            "no error");
  EXPECT_THAT(error_of("\x1bLua"), HasSubstr("not bytecode"));
}

TEST_F(Script, AScriptReadsOnlyItsOwnFolder) {
  write("outside.lua", "return 7");
  write("inner/lib/module.lua", "return require('sibling')");
  write("inner/lib/sibling.lua", "return 7");
  std::filesystem::create_symlink(folder / "outside.lua", folder / "inner/link.lua");
  const auto error_requiring = [&](const std::string& name, Options options = {}) {
    const auto path = write("inner/main.lua", "assert(require('" + name + "') == 7)");
    return test::error_from([&] { Runtime(options).add_feature(path); });
  };
  EXPECT_EQ(error_requiring("lib.module"), "no error");
  EXPECT_THAT(error_requiring("../outside.lua"), HasSubstr("outside the script's folder"));
  EXPECT_THAT(error_requiring("link"), HasSubstr("outside the script's folder"));
  EXPECT_EQ(error_requiring("../outside.lua", {.asset_root = folder.path()}), "no error");
}

TEST_F(Script, NoLoopOutlivesTheInstructionLimit) {
  runtime = Runtime({.instruction_limit = 200'000});
  for (const std::string loop :
       {"spin()", "while true do pcall(spin) end", "while true do xpcall(spin, spin) end",
        "while true do coroutine.resume(coroutine.create(spin)) end",
        "coroutine.wrap(function() local x <close> = setmetatable({}, { __close = spin }) spin() end)()",
        "local function fan(n) for _ = 1, n > 0 and 9 or 0 do coroutine.wrap(fan)(n - 1) end end fan(30)",
        "table.sort({ 1, 2 }, spin)"}) {
    EXPECT_THAT(error_of("local function spin() while true do end end " + loop),
                HasSubstr(".lua:1: stopped at the limit of 200000 instructions"))
        << loop;
  }
  EXPECT_THAT(error_of("setmetatable({}, { __gc = print })"), HasSubstr("__gc"));
  EXPECT_THAT(error_of("local function f() return 1 + f() end f()"), HasSubstr(".lua:1: "));
  EXPECT_EQ(error_of("for _ = 1, 50000 do end"), "no error");
}

TEST_F(Script, ADeadlineIsATimeOut) {
  const auto deadline = std::chrono::steady_clock::now();
  EXPECT_THAT(
      test::error_from([&] { Runtime({.deadline = deadline}).add_feature(write("a.lua", "while true do end")); }),
      HasSubstr("time-out"));
}

TEST_F(Script, MemoryIsLimitedInLuaAndInWhatScriptsMake) {
  for (const char* lua : {"local s = ('x'):rep(1 << 30)", "local t = {} for i = 1, 1e9 do t[i] = {} end",
                          "while true do scene.node() end", "for i = 1, 1e9 do scene.sphere { radius = i } end"}) {
    runtime = Runtime({.memory_limit = 4 << 20});
    EXPECT_THAT(test::error_from([&] { load(lua); }), AllOf(HasSubstr("scene.lua"), HasSubstr("limit of 4 MiB")))
        << lua;
  }
  runtime = Runtime({.memory_limit = 4 << 20});
  EXPECT_EQ(error_of("local p = {} for i = 1, 3000 do p[i] = i end for _ = 1, 200 do renderer.mesh { points = p } end"),
            "no error");
}

TEST_F(Script, TablesAreWalkedInOneOrder) {
  EXPECT_EQ(error_of(R"(
    local old, new = {}, function() end
    local t = { [new] = 8, b = 6, [old] = 7, a = 5, [2] = 4, [-0.5] = 3, [true] = 2, [false] = 1 }
    local seen = ""
    for _, v in pairs(t) do seen = seen .. v end
    for k, v in next, t do seen = seen .. v; t[k] = nil; next(t) end
    assert(seen == "1234567812345678" and next(t) == nil, seen))"),
            "no error");
}

TEST_F(Script, SortingKeepsEqualItemsInOrder) {
  EXPECT_EQ(error_of(R"(
    for count = 0, 70 do
      local items = {}
      for i = 1, count do items[i] = { key = math.random(5), place = i } end
      table.sort(items, function(a, b) return a.key < b.key end)
      assert(#items == count)
      for i = 2, count do assert(items[i - 1].key * 100 + items[i - 1].place < items[i].key * 100 + items[i].place) end
    end)"),
            "no error");
}

TEST_F(Script, NoAddressOrClockShows) {
  const std::string lua = "math.randomseed() error(('%s %s %d'):format({}, tostring(print), math.random(1 << 40)), 0)";
  const std::string first = error_of(lua);
  EXPECT_THAT(first, HasSubstr("table: #2 function: #1 "));
  runtime = Runtime();
  files = 0;
  EXPECT_EQ(error_of(lua), first);
  EXPECT_THAT(error_of("string.format('%5p', 'x')"), HasSubstr("%p is not available"));
}

TEST_F(Script, PortableMathKeepsLuasMeaning) {
  EXPECT_EQ(error_of(R"(
    local function near(a, b) assert(math.abs(a - b) < 1e-14, a) end
    near(math.sin(math.pi / 6), 0.5) near(math.asin(0.5), math.pi / 6) near(math.acos(0.5), math.pi / 3)
    near(math.atan(1), math.pi / 4) near(math.atan(1, -1), 3 * math.pi / 4) near(math.log(math.exp(2)), 2)
    assert(math.log(1000, 10) == 3 and math.pow(-2, 3) == -8 and math.pow(10, -2) == 0.01))"),
            "no error");
}

}  // namespace
}  // namespace tripod::script
