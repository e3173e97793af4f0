-- Counts n-queens solutions on bitboards, then finds the longest Collatz chain.
local function count_placements(board, columns, left, right)
  if columns == board then return 1 end
  local count, free = 0, board & ~(columns | left | right)
  while free ~= 0 do
    local square = free & -free
    free = free ~ square
    count = count + count_placements(board, columns | square, (left | square) << 1, (right | square) >> 1)
  end
  return count
end

local longest = 0
for start = 1, 60000 do
  local value, length = start, 1
  while value > 1 do
    value = value % 2 == 0 and value // 2 or 3 * value + 1
    length = length + 1
  end
  if length > longest then longest = length end
end
print(count_placements((1 << 11) - 1, 0, 0, 0), longest)
