-- All that a worker has to tell and to ask, in one atomic step.
-- After the request, ARGV holds pairs of a stream and the results for it.

local worker = request.worker

if request.leaving then
  redis.call('ZREM', LEASES, worker)
  redis.call('HDEL', HEARTBEATS, worker)
  redis.call('DEL', QUEUE .. worker)
else
  redis.call('ZADD', LEASES, now + request.lease_s, worker)
  if request.heartbeat then redis.call('HSET', HEARTBEATS, worker, request.heartbeat) end
end

-- Publishing and marking are one step. Otherwise a ticket whose result is still in the stream
-- would look abandoned, and be paid for again.
for index = 2, #ARGV, 2 do
  redis.call('XADD', ARGV[index], '*', 'results', ARGV[index + 1])
end
for _, ticket in ipairs(request.published or {}) do
  redis.call('HSET', TICKETS, ticket, PUBLISHED)
end

local function move(ticket, state)
  local value = redis.call('HGET', TICKETS, ticket)
  if not value or string.sub(value, 2) ~= worker then return false end
  redis.call('HSET', TICKETS, ticket, state .. worker)
  return true
end

for _, ticket in ipairs(request.held or {}) do move(ticket, HELD) end
for _, ticket in ipairs(request.adopted or {}) do
  redis.call('HSETNX', TICKETS, ticket, CALLING .. worker)
end

local function start_call(ticket) return move(ticket, CALLING) end
local grants = {}
for index, ask in ipairs(request.asks or {}) do
  grants[index] = admit(ask, start_call)
end
return cjson.encode({epoch = epoch, now = now, grants = unless_empty(grants)})
