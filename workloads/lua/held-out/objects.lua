-- A hierarchy of bank accounts, with inherited methods and a proxy that audits writes.
local function class(parent)
  local new = setmetatable({}, { __index = parent, __call = function(self, fields) return setmetatable(fields, self) end })
  new.__index = new
  new.__lt = function(a, b) return a.balance < b.balance end
  return new
end

local Account = class()
function Account:fee() return 2 end
function Account:deposit(amount) self.balance = self.balance + amount - self:fee() end
local Savings = class(Account)
function Savings:fee() return 0 end
local Premium = class(Savings)
function Premium:deposit(amount) Savings.deposit(self, amount + 1) end

local writes, totals = 0, { deposited = 0 }
local ledger = setmetatable({}, {
  __index = totals,
  __newindex = function(_, key, value) writes = writes + 1; totals[key] = value end,
})

local kinds, richest = { Account, Savings, Premium }, Account({ balance = 0 })
for id = 1, 80000 do
  local account = kinds[id % 3 + 1]({ balance = id % 101 })
  for amount = 1, 8 do
    account:deposit(amount)
    ledger.deposited = ledger.deposited + amount
  end
  if richest < account then richest = account end
end
print(richest.balance, ledger.deposited, writes)
