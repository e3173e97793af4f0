-- Compiles random expressions to closures and evaluates them.
math.randomseed(5)

local operators = {
  function(left, right) return function(x, y) return left(x, y) + right(x, y) end end,
  function(left, right) return function(x, y) return left(x, y) - right(y, x) end end,
  function(left, right) return function(x, y) return left(right(x, y), y) end end,
  function(left, right) return function(x, y) return math.max(left(x, y), right(x, y)) end end,
}

local function compile(depth)
  if depth > 0 then
    return operators[math.random(#operators)](compile(depth - 1), compile(depth - 1))
  end
  local constant = math.random(9)
  if constant < 4 then return function(x) return x end end
  if constant < 7 then return function(_, y) return y end end
  return function() return constant end
end

local checksum = 0
for _ = 1, 1400 do
  local expression = compile(5)
  for x = 1, 50 do checksum = checksum + expression(x, 50 - x) end
end
print(checksum)
