-- Builds and drops binary trees beside a long-lived one.
local function grow(depth)
  if depth == 0 then return {} end
  return { grow(depth - 1), grow(depth - 1) }
end

local function count_nodes(tree)
  if not tree[1] then return 1 end
  return 1 + count_nodes(tree[1]) + count_nodes(tree[2])
end

local long_lived = grow(13)
local checksum = 0
for depth = 4, 12, 4 do
  for _ = 1, 1 << (17 - depth) do
    checksum = checksum + count_nodes(grow(depth))
  end
end
print(checksum + count_nodes(long_lived))
