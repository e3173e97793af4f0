-- A pipeline of generators.
local function count_to(last)
  return coroutine.wrap(function()
    for value = 1, last do coroutine.yield(value) end
  end)
end

local function without_multiples(source, divisor)
  return coroutine.wrap(function()
    for value in source do
      if value % divisor ~= 0 then coroutine.yield(value) end
    end
  end)
end

local checksum = 0
for round = 1, 40 do
  local numbers = count_to(5000 + round)
  for _, divisor in ipairs({ 7, 5, 3, 2 }) do numbers = without_multiples(numbers, divisor) end
  for value in numbers do checksum = checksum + value end
end
print(checksum)
