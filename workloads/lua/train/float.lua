-- Escape times over the Mandelbrot set.
local function escape_time(real, imaginary, limit)
  local x, y = 0.0, 0.0
  for step = 1, limit do
    local xx, yy = x * x, y * y
    if xx + yy > 4.0 then return step end
    x, y = xx - yy + real, 2.0 * x * y + imaginary
  end
  return limit
end

local size, limit = 390, 100
local total, inside = 0, 0
for row = 0, size - 1 do
  local imaginary = 2.4 * row / size - 1.2
  for column = 0, size - 1 do
    local steps = escape_time(2.8 * column / size - 2.1, imaginary, limit)
    total = total + steps
    if steps == limit then inside = inside + 1 end
  end
end
print(total, inside)
