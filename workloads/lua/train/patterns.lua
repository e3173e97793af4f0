-- Parses a web server log with match, gmatch and gsub.
math.randomseed(3)
local methods = { "GET", "POST", "PUT", "DELETE" }
local lines = {}
for index = 1, 5500 do
  lines[index] = string.format('10.0.%d.%d [12/Mar/2020:%02d:%02d] "%s /shop/item%d?page=%d&sort=price" %d %d',
    math.random(255), math.random(255), math.random(23), math.random(59), methods[math.random(#methods)],
    math.random(9999), math.random(50), math.random(2, 5) * 100, math.random(90000))
end

local checksum = 0
for _ = 1, 10 do
  for _, line in ipairs(lines) do
    local method, target, status, bytes = line:match('"(%u+) (%S+)" (%d+) (%d+)$')
    if status == "200" then checksum = checksum + tonumber(bytes) + #method end
    for key, value in target:gmatch("[?&](%a+)=([^&]*)") do
      checksum = checksum + #key * #value
    end
    checksum = checksum + #line:gsub("^(%d+%.%d+)%.%d+%.%d+", "%1.x.x")
  end
end
print(checksum)
