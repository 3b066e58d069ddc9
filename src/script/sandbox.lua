local sorted_keys, spend, write_log = ...

local error, getmetatable, pcall, rawequal, rawget, select, type = error, getmetatable, pcall, rawequal, rawget, select, type
local raw_load, raw_setmetatable, raw_tostring = load, setmetatable, tostring
local concat, move, pack, unpack = table.concat, table.move, table.pack, table.unpack
local find, format, gmatch = string.find, string.format, string.gmatch

local function metamethod(value, name)
  local meta = getmetatable(value)
  return type(meta) == "table" and rawget(meta, name)
end

-- Confinement

dofile, loadfile, warn, string.dump = nil, nil, nil, nil

function load(text, _, _, environment) return raw_load(text, "=(load)", "t", environment or _G) end

function print(...)
  local parts = pack(...)
  for i = 1, parts.n do parts[i] = tostring(parts[i]) end
  write_log(concat(parts, "\t") .. "\n")
end

-- Limits. Lua counts no instructions in a finaliser, nor after the limit's own error until the stack has unwound.

function setmetatable(object, meta)
  if type(meta) == "table" and (rawget(meta, "__gc") ~= nil or rawget(meta, "__mode") ~= nil) then
    error("__gc and __mode are not available: when the collector runs must not show", 2)
  end
  return raw_setmetatable(object, meta)
end

function collectgarbage() return 0 end

local function handled(handler, ok, ...)
  if ok then return true, ... end
  return false, select(2, pcall(handler, (...)))
end
function xpcall(body, handler, ...) return handled(handler, pcall(body, ...)) end

local function rethrown(ok, ...)
  if ok then return ... end
  error((...), 0)
end
for name, start in next, { create = coroutine.create, wrap = coroutine.wrap } do
  coroutine[name] = function(body)
    spend(1000) -- Each coroutine counts for itself, in thousands.
    return start(function(...) return rethrown(pcall(body, ...)) end)
  end
end

function table.move(from, first, last, ...)
  if last - 0.0 - first > 1e8 then error("too many items to move", 2) end
  if last > first then spend(last - first) end
  return move(from, first, last, ...)
end

-- Determinism

local randomseed = math.randomseed
function math.randomseed(seed, more) return randomseed(seed or 0, more) end
math.randomseed()

local function key_after(object, walk)
  for position = walk.position + 1, #walk do
    local key = walk[position]
    local value = rawget(object, key)
    if value ~= nil then
      walk.position = position
      return key, value
    end
  end
  return nil
end

local function new_walk(object)
  local walk = sorted_keys(object)
  walk.position = 0
  return walk
end

function pairs(object)
  local custom = metamethod(object, "__pairs")
  if custom then return custom(object) end
  local walk = new_walk(object)
  return function() return key_after(object, walk) end, object, nil
end

local walks = raw_setmetatable({}, { __mode = "k" })
function next(object, key)
  local walk = key ~= nil and walks[object]
  if not walk or not rawequal(walk[walk.position], key) then
    -- The key may have been cleared since it was returned, so it is put back to be sorted.
    local cleared = key ~= nil and rawget(object, key) == nil
    if cleared then rawset(object, key, true) end
    walk = new_walk(object)
    if cleared then rawset(object, key, nil) end
    while key ~= nil and not rawequal(walk[walk.position], key) do walk.position = walk.position + 1 end
    walks[object] = walk
  end
  return key_after(object, walk)
end

-- A merge sort: Lua's own picks pivots by the clock, which shows in the order of equal items.
local function ascending(a, b) return a < b end
function table.sort(list, before)
  before = before or ascending
  local count, width = #list, 1
  local from, to = table.move(list, 1, count, 1, {}), {}
  while width < count do
    for first = 1, count, 2 * width do
      local left, right = first, first + width
      local middle, last = right, right + width - 1
      for place = first, last < count and last or count do
        if right <= last and right <= count and (left >= middle or before(from[right], from[left])) then
          to[place], right = from[right], right + 1
        else
          to[place], left = from[left], left + 1
        end
      end
    end
    from, to, width = to, from, 2 * width
  end
  move(from, 1, count, 1, list)
end

local has_address = { table = true, ["function"] = true, thread = true, userdata = true }
local labels, labelled = raw_setmetatable({}, { __mode = "k" }), 0
function tostring(value)
  if not has_address[type(value)] or metamethod(value, "__tostring") then return raw_tostring(value) end
  if not labels[value] then
    labelled = labelled + 1
    labels[value] = (type(value) == "userdata" and getmetatable(value) or type(value)) .. ": #" .. labelled
  end
  return labels[value]
end

function string.format(pattern, ...)
  if find(pattern, "p", 1, true) then
    for conversion in gmatch(pattern, "%%[-+ #%d.]*(.)") do
      if conversion == "p" then error("%p is not available: addresses change from run to run", 2) end
    end
  end
  local values = pack(...)
  for i = 1, values.n do
    if has_address[type(values[i])] then values[i] = tostring(values[i]) end
  end
  return format(pattern, unpack(values, 1, values.n))
end
