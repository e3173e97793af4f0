-- Ranks a league after each round, and takes the median rating.
math.randomseed(2)

local teams = {}
for index = 1, 90 do
  teams[index] = { name = "team" .. index, points = 0, rating = math.random() }
end

local function ranks_higher(a, b)
  if a.points ~= b.points then return a.points > b.points end
  return a.name < b.name
end

local checksum = 0
for _ = 1, 1900 do
  local ratings = {}
  for index, team in ipairs(teams) do
    team.points = team.points // 2 + math.random(0, 30)
    ratings[index] = team.rating * team.points
  end
  table.sort(teams, ranks_higher)
  table.sort(ratings)
  checksum = checksum + teams[1].points + math.floor(ratings[45])
end
print(checksum)
