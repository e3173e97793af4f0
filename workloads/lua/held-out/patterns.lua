-- Expands wiki markup and counts the words of the result.
math.randomseed(4)
local words = { "river", "Stone", "lantern", "of", "the", "Harbour", "quietly", "1887", "north", "and" }
local shapes = { "%s", "%s", "%s", "%s,", "%s.  ", "*%s*", "[[%s]]", "(see (%s))", "${%s}" }
local variables = { river = "Danube", north = "N", lantern = "lamp" }

local function paragraph()
  local parts = {}
  for index = 1, 60 do
    parts[index] = shapes[math.random(#shapes)]:format(words[math.random(#words)])
  end
  return table.concat(parts, " ")
end

local checksum = 0
for _ = 1, 2000 do
  local text = paragraph()
    :gsub("%${(%w+)}", variables)
    :gsub("%*(.-)%*", "<em>%1</em>")
    :gsub("%[%[(.-)%]%]", function(page) return "<a>" .. page:lower() .. "</a>" end)
    :gsub("%b()", "")
    :gsub("%s+", " ")
  for word in text:gmatch("%f[%a]%u%l+") do checksum = checksum + #word end
  checksum = checksum + (text:find("%d%d%d%d") or 0)
end
print(checksum)
