-- Serialises messages as JSON and encodes them in Base64.
local alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

local function to_json(value)
  if type(value) == "string" then return string.format("%q", value) end
  if type(value) ~= "table" then return tostring(value) end
  local items = {}
  for index, item in ipairs(value) do items[index] = to_json(item) end
  return "[" .. table.concat(items, ", ") .. "]"
end

local function to_base64(text)
  local encoded = ""
  text = text .. (" "):rep(-#text % 3)
  for position = 1, #text, 3 do
    local bits = string.unpack(">I3", text, position)
    encoded = encoded .. string.char(alphabet:byte((bits >> 18) + 1), alphabet:byte((bits >> 12 & 63) + 1),
      alphabet:byte((bits >> 6 & 63) + 1), alphabet:byte((bits & 63) + 1))
  end
  return encoded
end

local checksum = 0
for id = 1, 7000 do
  local encoded = to_base64(to_json({ id, "sensor " .. id % 89, { id / 8, id % 3 == 0, { "ok", -id } } }))
  checksum = (checksum * 33 + #encoded + encoded:byte(id % #encoded + 1)) % 1000000007
end
print(checksum)
