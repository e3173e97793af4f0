-- A round-robin scheduler whose short-lived tasks sleep and spawn others.
local ready, spawned, work_done = {}, 0, 0

local function sleep(ticks)
  for _ = 1, ticks do work_done = work_done + coroutine.yield() % 7 end
end

local function spawn(depth)
  spawned = spawned + 1
  local id = spawned
  ready[#ready + 1] = coroutine.create(function()
    sleep(20 + id % 40)
    if depth > 0 then spawn(depth - 1) end
  end)
end

for _ = 1, 100 do spawn(110) end
local tick = 0
while #ready > 0 do
  local running = ready
  ready, tick = {}, tick + 1
  for _, task in ipairs(running) do
    assert(coroutine.resume(task, tick))
    if coroutine.status(task) == "suspended" then ready[#ready + 1] = task end
  end
end
print(spawned, tick, work_done)
