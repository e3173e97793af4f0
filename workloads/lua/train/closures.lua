-- Recursion, and map and fold over composed closures.
local function fibonacci(n)
  if n < 2 then return n end
  return fibonacci(n - 1) + fibonacci(n - 2)
end

local function compose(f, g) return function(...) return f(g(...)) end end
local function adder(amount) return function(value) return value + amount end end
local function scaler(factor) return function(value) return value * factor end end

local function fold(step, total, first, last)
  if first > last then return total end
  return fold(step, step(total, first), first + 1, last)
end

local checksum = fibonacci(29)
for round = 1, 20000 do
  local transform = compose(adder(round), compose(scaler(3), adder(-1)))
  checksum = fold(function(total, value) return total + transform(value) end, checksum, 1, 25)
end
print(checksum)
