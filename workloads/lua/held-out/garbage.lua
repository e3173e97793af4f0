-- A persistent search tree: each insertion copies a path, and only recent versions stay alive.
math.randomseed(6)

local function insert(node, key)
  if not node then return { key = key } end
  if key < node.key then return { key = node.key, left = insert(node.left, key), right = node.right } end
  if key > node.key then return { key = node.key, left = node.left, right = insert(node.right, key) } end
  return node
end

local function total_depth(node, depth)
  if not node then return 0 end
  return depth + total_depth(node.left, depth + 1) + total_depth(node.right, depth + 1)
end

local versions, tree = {}, nil
for step = 1, 22000 do
  tree = insert(tree, math.random(10000))
  versions[step % 64 + 1] = tree
end
print(total_depth(versions[1], 0), total_depth(versions[2], 0))
